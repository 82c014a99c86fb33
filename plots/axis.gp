# Axis i of panel.gp, named by `axis`. Only the fixed words below are ever evaluated.
tics = 'set '.axis.'tics '
eval 'set '.axis.'range [low[i]:high[i]]; unset '.axis.'tics'
eval tics.'nomirror out scale 0.6, 0 textcolor rgb ink'

if (base[i]) {
    eval 'set logscale '.axis.' base[i]'
    eval tics.'()'
    plain = base[i] == 2 || (low[i] > 0.5 && high[i] < 1e5)
    power_of(value) = log(value) / log(base[i]) / step[i]
    span = high[i] / low[i]
    multiples = base[i] != 10 || span >= 200 || zero_at[i] + failed_at[i] > 0 ? '1' : span >= 20 ? '1 2 5' : '1 2 3 5'
    do for [k = floor(power_of(low[i])):floor(power_of(high[i]))] {
        do for [m in multiples] {
            at = m * (1.0 * base[i]) ** (k * step[i])
            text = plain ? sprintf('%.0f', at) : sprintf('%se%d', m, k * int(step[i]))
            text = abs(at - zero_at[i]) < at / 100 ? '0' : abs(at - failed_at[i]) < at / 100 ? 'failed' : text
            eval tics.'add (text at)'
        }
    }
}
