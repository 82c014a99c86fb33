# A program's error against the number of its lines that are in double.
title_text = 'How much precision does it need? The error against the lines in double'
x_label = 'lines in double, the most harmful first'
y_label = 'error of the results'
caption_1 = 'Each point is the largest error of any result, relative to its largest value. All other lines are in float.'
caption_2 = 'Host code was not changed.'
leaders = 0.6
curves = 'set xtics ceil(high[1] / 12.0); '.marked_lines
load scripts.'chart.gp'
