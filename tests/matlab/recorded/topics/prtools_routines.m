% needs: prtools statistics image
% tolerance: 1e-6
%% fruit
function [a, t, b] = fruit
n = (1:15)';
x = round(100 * [sin(n), cos(3 * n), sin(n .^ 2)]) / 50 + mod(n, 3) * [1, 0.5, -1];
names = ['apple'; 'fig  '; 'pear '];
a = prdataset(x, names(mod(n, 3) + 1, :));
t = prdataset(x(1:6, :) + 0.7, names(mod(n(1:6), 3) + 1, :));
b = prdataset(x(1:10, 1:2), 3 + 4 * mod(n(1:10), 2));
%% labels
[~, t, b] = fruit;
names = getlab(t); numbers = getlab(b); [nlab, list] = getnlab(t);
sizes = classsizes(t); prior = getprior(t); second = classnames(t, 2);
one_class = getlab(selclass(t, 2));
some = getlabels(setlabels(t, ' ', [1 2]));
as_targets = getlabels(b, 'targets');
numerals = genlab([2 1]); wide = genlab(ones(1, 10)); given = genlab([1 2], {'a', 'bc'});
[n1, l1] = renumlab(numbers); in_list = renumlab(names, ['pear '; 'apple']);
[p, q, both] = renumlab([4; 2], [2; 9]);
figs = findlabels(t, 'fig'); none = findlabels(t, 'plum'); third = findnlab(t, [3 1]);
absent = getclassi(t, 'plum'); pear = getclassi(t, 'pear');
generated = getlab(gendatb([2 1])); plain = getlab(gendats([2 1]));
clear t b
%% fields
[~, t] = fruit;
two = getsize(t); [m, k, c] = getsize(t); count = getsize(t, 3);
rows = getident(t([5 2], :)); found = findident(t([5 2], :), 2);
set = getident(setident(t, [70; 80], 'ident', [2 3])); missing = getident(t, 'other');
note = getuser(setuser(t, {1; 'a'}, 'note'), 'note');
name = getname(pcam([], 2) * ldc); unnamed = getname(t);
a = prdataset([1 2; 3 4], {'x', 'y'}, 'prior', [0.25 0.75], 'featlab', ['u'; 'v']);
prior = getprior(a); features = getfeatlab(a); one_object = prdataset([1 2 3]);
clear t
%% selections
[~, t] = fruit;
[part, rows] = seldat(t, 2, [1 3], 2);
[each, each_rows] = selclass(t, {'apple', [1 2]}); part = +part;
columns = +(t * featsel([3 1])); [w, v] = featsel(3, 2); same = +(t * cmapm(3, [3 1]));
clear t
%% tests
[a, t] = fruit; w = ldc(a); v = knnc(a, 3);
[e, c] = testc(t, w); product = t * w * testc;
[table, counts] = testc(t, {w, v}); sets = testc({t, a}, {w, v});
column = t * {w; v} * testc;
[matrix, errors, list] = confmat(t * w);
[loo, class_errors, decided] = prcrossval(a, nmc);
[several, several_classes] = prcrossval(a, {nmc, udc}, 15);
clear a t w v
%% plain_matrices
[~, ~, b] = fruit; x = [0 1; 2 -1; 1 1];
densities = x * ldc(b); columns = x * ldc(b) * labeld; chained = x * (qdc(b) * labeld);
names = x * fisherc(b) * labeld; normalised = x * (ldc(b) * classc);
scaled = x * scalem(b, 'variance'); called = labeld(x, ldc(b)); highest = labeld([1 5 2]);
distances = distm([1 2], [3 4]); squashed = sigm([1 2 3]);
clear b
%% further_outputs
[a, ~, b] = fruit;
[w, history] = prmap(a, featself([], 'maha-s', 2)); chosen = +w;
[~, removals] = featselb(a, 'maha-s', 1);
[order, values] = featrank(a, 'maha-s');
[~, fractions] = pcam(a, 2); [~, count] = pcam(a, 0.9); [~, widths] = parzenc(b, 1);
[~, support] = svc(b);
d = sqrt(distm(+b)); tree = hclust(d, 'c'); [clusters, top] = hclust(d, 's', 3);
clear a b d
%% cells_of_mappings
[a, ~, b] = fruit;
row = a * {ldc, nmc}; column = {a; b} * qdc;
chains = size(pcam([], 2) * {ldc; nmc}); product = +(b * [1; 2]);
clear a b
%% one_class
a = oc_set(fruit, 2); w = gauss_dd(target_class(a), 0.2);
[e, f] = dd_error(a * w); [targets, outliers] = find_target(a);
curve = dd_roc(a * w); points = curve.err; area = dd_auc(curve);
curve.err = [0 1; 0.2 0.4; 1 0]; changed = dd_auc(curve.err);
clear a w curve
%% index_zero
% error: at least 1
seldat(fruit, 1, 0)
