# A point for each shape and solver, by kind of shape.
title_text = 'Speed on every kind of shape: right is better'
x_label = 'percent of the ceiling'
y_label = ''
caption_1 = ceiling_definition
caption_2 = 'Where all systems share one matrix, it reads only d. Each point is one problem; a solver that refuses it has none.'
leaders = 2
curves = 'plot '.each_curve.'with points linewidth 1.5 pointsize 1'.in_style
load scripts.'chart.gp'
