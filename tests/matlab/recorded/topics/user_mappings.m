% needs: prtools
% tolerance: 1e-10
%% fruit
function a = fruit(n)
x = 2 * sin((1:3*n)'.^2 * [0.7 1.1]) + kron((1:3)', ones(n, 1)) * [1.6 -0.9];
a = prdataset(x, genlab([n n n], char('fig', 'lime', 'pear')));
%% oldmeanc
function w = oldmeanc(a, p)
% A nearest mean classifier in the old style, with the power p of the distance.
if nargin < 2 | isempty(p), p = 2; end
if nargin < 1 | isempty(a)
    w = prmapping(mfilename, {p});
    w = setname(w, 'Old mean');
elseif ~ismapping(p)
    islabtype(a, 'crisp');
    isvaldfile(a, 1, 2);
    [m, k, c] = getsize(a);
    w = prmapping(mfilename, 'trained', {+meancov(a), p}, getlablist(a), k, c);
    w = setcost(w, a);
else
    [u, power] = getdata(p);
    w = setdat(a, 1 ./ (1 + distm(+a, u) .^ (power / 2)), p);
end
%% newmeanc
function w = newmeanc(varargin)
argin = shiftargin(varargin, 'scalar');
argin = setdefaults(argin, [], 2);
if mapping_task(argin, 'definition')
    w = define_mapping(argin, 'untrained', 'New mean %d', argin{2});
elseif mapping_task(argin, 'training')
    [a, p] = deal(argin{:});
    data.means = +meancov(a);
    data.power = p;
    w = trained_classifier(a, data);
elseif mapping_task(argin, 'trained execution')
    [a, v] = deal(argin{1:2});
    [u, p] = getdata(v, 'means', 'power');
    w = setdat(a, 1 ./ (1 + distm(+a, u) .^ (p / 2)), v);
end
%% centrem
function [w, centre] = centrem(a, v)
if nargin == 0
    w = prmapping(mfilename);
elseif nargin == 1
    centre = mean(+a, 1);
    w = trained_mapping(a, centre, size(a, 2));
else
    w = +a - repmat(+v, size(a, 1), 1);
end
%% clipm
function [b, count] = clipm(varargin)
argin = setdefaults(shiftargin(varargin, 'scalar'), [], 1);
if mapping_task(argin, 'definition')
    b = define_mapping(argin, 'fixed');
else
    [b, limit] = deal(argin{:});
    count = sum(sum(+b > limit));
    if isdataset(b), b = setdat(b, min(+b, limit)); else b = min(b, limit); end
end
%% renamec
function w = renamec(w, name)
if isempty(w)
    w = prmapping(mfilename, 'combiner', name);
else
    w = setname(w, name);
end
%% old_style
a = fruit(6); b = fruit(4);
u = oldmeanc([], 3); w = a * u;
d = b * w; direct = b * oldmeanc(a, 3); default = b * (a * oldmeanc);
plain = +b * w; labels = d * labeld; e = d * testc;
name = getname(w); file = getmapping_file(w); kind = getmapping_type(u); power = getdata(w, 2);
kinds = [isuntrained(u) istrained(w) isfixed(w) ismapping(w) isdataset(w)];
%% new_style
a = fruit(6); b = fruit(4);
u = newmeanc(3); w = a * u; parameters = getdata(u);
d = b * w * classc; name = getname(w); bare = getname(newmeanc(a, 3));
data = getdata(w * classc); conversion = getout_conv(classc(w)); outputs = getlabels(w);
chained = b * (a * (scalem([], 'variance') * newmeanc));
combined = b * (a * ([newmeanc oldmeanc([], 1)] * classc * meanc));
%% plain_outputs
a = fruit(4);
[w, centre] = prmap(a, centrem);
x = a * w; y = +a * w;
%% fixed_and_combiner
a = fruit(4);
[b, count] = prmap(a, clipm(2)); x = +a * clipm; name = getname(clipm);
w = newmeanc(a) * renamec([], 'Other'); other = getname(w);
same = a * prmapping([]); nothing = isempty(prmapping([]));
%% conversions
a = fruit(4); w = newmeanc(a);
scaled = a * setscale(w, [1 2 3]); times = a * (w * 2);
sigmoid = a * setout_conv(w, 1); both = a * setout_conv(setscale(w, 4), 3);
kept = a * (setout_conv(w, 1) * classc);
costly = a * (setcost(w, [0 1 2; 3 0 1; 1 1 0]) * classc);
learned = a * oldmeanc(setcost(a, [0 1 2; 3 0 1; 1 1 0]));
renamed = getfeatlab(a * setlabels(w, [7; 8; 9]));
changed = a * setdata(w, 1, 'power');
%% linear
a = selclass(fruit(4), [1 2]);
w = affine([1; -2], 0.5, a, getlablist(a), 2);
before = getout_conv(w); linear = isaffine(w);
w = setout_conv(w, 1); d = a * w; after = getout_conv(w);
e = a * setscale(w, 3); raw = a * setout_conv(fisherc(a), 0) * labeld;
calibrated = a * cnormc(affine([1; -2], 0.5, a, getlablist(a), 2, 2), a) * labeld;
chain = a * setout_conv(featsel(2, 2) * affine(-2, 0.5, a(:, 2), getlablist(a), 1, 2), 1);
%% sizes_of_chains
a = fruit(4); w = newmeanc(a) * clipm(0.5); labels = getlabels(w); d = a * w;
name = getname(setname(w, '%d of %s', 3, 'these'));
%% ranges
b = 1 - setfeatdom(prdataset(-[1 2; 3 4]), {[-inf 0; -inf 0] []}) ./ 2; ranges = getfeatdom(b);
limits = sigm([-inf 0 inf; 1 2 3]); plain = setdata(ones(2), 5);
%% borrowed
a = fruit(6);
pars.mean = +meancov(a); pars.cov = [2 0.5; 0.5 1]; pars.prior = [0.2 0.3 0.5];
w = prmapping('normal_map', 'trained', pars, getlablist(a), 2, 3);
d = a * w; p = a * w * classc;
v = prmapping('parzen_map', 'trained', {a, 0.7}, getlablist(a), 2, 3);
e = a * v;
k = a * (a * prmapping('knnc', {3}));
%% arguments
[p, q, r] = setdefaults({1, []}, 5, 6); list = setdefaults({}, 1, 2); one = setdefaults({}, 4);
shifted = shiftargin({3}, 'scalar'); stays = shiftargin({[1 2]}, 'scalar');
row = shiftargin({[1 2]}, {'char', 'vector'}); whole = shiftargin({1.5}, 'integer');
old.a = 1; old.b.c = 2; old.b.d = 3; new.a = []; new.b.c = 4; new.e = 5;
merged = updstruct(old, new); skipping = updstruct(old, new, 1);
%% utilities
a = fruit(4); g = prcov(+a); inverse = prinv(g); values = preig(g); r = prrank(g);
checks = [isvaldfile(a, 4, 3) isvaldfile(a, 5) isvaldset(a, 1, 4) iscomdset(a, a) is_scalar(g)];
[b, c, names, prior] = cdats(a);
[small, m, k, classes, all_names, used] = cleandset(a([1:4 5 9:12], :), 2);
d = a * allclass(ldc(small), all_names, used);
winners = nlabeld(d);
[loops, block, last] = prmem(7, 2e7);
%% not_a_dataset
% error: expected a dataset
isdataset(ones(2));
%% wrong_label_type
% error: type of labels
w = oldmeanc(setlabtype(fruit(4), 'soft'));
%% wrong_width
% error: takes 2 features
d = ones(3) * newmeanc(fruit(4));
