# Error against argument, a panel for each function, from what harness/functions/files.c sets.
precise = '#0072B2'
fast = '#D55E00'
negative = '#E9B44C'
columns = 5
rows = (n + columns - 1) / columns
least = 1e-9
shown(error) = error < 0 ? NaN : error < least ? least : error

set label 'Where fast math goes wrong' at screen 0.017, 0.968 font bold.',16' textcolor rgb ink
set label 'The worst error among all floats of each size, on an '.card at screen 0.017, 0.936 font ',11' textcolor rgb faint
set label 'precise' at screen 0.66, 0.936 font bold.',12' textcolor rgb precise
set label 'fast math' at screen 0.73, 0.936 font bold.',12' textcolor rgb fast
set label 'fast math, negative x' at screen 0.815, 0.936 font bold.',12' textcolor rgb negative
set label 'Across: |x|. Up: the error, relative to the true value; for sines, cosines, tangents and logarithms under 1, relative to 1.' \
    at screen 0.017, 0.044 font ',10' textcolor rgb faint
set label sprintf('Under the dashed line, at %g, a result is trusted. An error of 1 stands for any larger one, and for NaN.', trust) \
    at screen 0.017, 0.02 font ',10' textcolor rgb faint

set logscale xy
set yrange [least / 2:3]
set ytics 1e-8, 100 nomirror scale 0 font ',9' textcolor rgb ink
set format x '%g'
set format y '%.0e'
set multiplot layout rows, columns margins 0.045, 0.985, 0.1, 0.875 spacing 0.04, 0.085
do for [p = 1:n] {
    set xrange [left[p]:right[p]]
    if (left[p] > 1e-30) {
        set xtics 1e-3, 1e3 nomirror scale 0 font ',9' textcolor rgb ink
    } else {
        set xtics ('1e-38' 1e-38, '1' 1, '1e+38' 1e38) nomirror scale 0 font ',9' textcolor rgb ink
    }
    set label name[p] at graph 0, 1.09 font bold.',11' textcolor rgb ink
    plot trust with lines dashtype 2 linecolor rgb '#999999', \
        $errors index (p - 1) using 1:(shown($2)) with steps linewidth 1.6 linecolor rgb precise, \
        $errors index (p - 1) using 1:(shown($4)) with steps linewidth 1.6 linecolor rgb negative, \
        $errors index (p - 1) using 1:(shown($3)) with steps linewidth 1.6 linecolor rgb fast
    unset label
}
unset multiplot
