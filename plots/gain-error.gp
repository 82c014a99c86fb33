# A point for each flag set. A first curve without a marker is the tolerance.
title_text = 'What each flag buys, and what it costs'
x_label = 'error: left is better'
y_label = 'speed-up over the precise build'
caption_1 = 'Error is max|x − x*| / max|x*|, or the measure of the tolerance that was given. The square is the precise build.'
caption_2 = 'Of safe flag sets that are about as fast, the one that changes least is recommended.'
leaders = 0
stats $points index 0 using 1 nooutput
limit_at = marker[1] ? 0 : STATS_min
if (limit_at > 0) {
    high[1] = high[1] < 2 * limit_at ? 2 * limit_at : high[1]
    do for [s = first[1]:last[1]] {
        stats $points index (s - 1) using 1 nooutput
        end_x[s] = log(STATS_min / low[1]) / log(high[1] / low[1])
    }
    set object rectangle from first limit_at, graph 0 to graph 1, 1 behind fillcolor rgb '#FDF0E8' fillstyle solid noborder
    set arrow from first limit_at, graph 0 to first limit_at, graph 1 nohead dashtype 2 linewidth 1.5 linecolor rgb ink
    set label sprintf('limit: %.2g', limit_at) at first limit_at, graph 0.04 right offset -1, 0 textcolor rgb ink
}
curves = 'plot '.each_curve.'with points linewidth 2 pointsize 2'.in_style
load scripts.'chart.gp'
