# The total error against the time step, with the step in its plain form and in increment form.
title_text = 'Solving for the increment keeps the digits that a better solver cannot'
x_label = 'time step'
y_label = 'total error'
caption_1 = 'The total error is against the problem before its inputs were rounded to float, in the worst system checked.'
caption_2 = 'Every curve is in float. The increment form solves for the change of x, with the same kernel.'
leaders = 0.6
curves = marked_lines.' pointnumber 6'
load scripts.'chart.gp'
