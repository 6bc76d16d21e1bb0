%% hist_counts
x = sin(1:50);
[n, c] = hist(x);
[n3, c3] = hist(x', 3);
[m, d] = hist(reshape(x, 25, 2), 4);
k = hist(x, [-1 0 0.25 2]);
[e, f] = hist([1 2 2 3 3 3 NaN 4 5], 4);
[g, h] = hist([2 2 2], 3);
on_edges = hist([1.5 2.5 -Inf Inf], 1:3);
%% colormaps
a = gray(5); b = hsv(7); c = cool(4); d = spring(3); e = summer(4);
f = autumn(3); g = winter(5); h = white(2); k = hot(16); m = jet(8); n = jet(5);
