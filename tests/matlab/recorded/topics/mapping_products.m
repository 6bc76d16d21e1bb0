% needs: prtools statistics image
% tolerance: 1e-6
%% points
function a = points
n = (1:12)';
a = prdataset([sin(n), cos(3 * n), sin(n .^ 2)] + mod(n, 2) * [1, 0.5, -1], 1 + mod(n, 2));
%% sizes_of_chains
a = points; p = pcam(a, 2); w = ldc(a);
waiting = p * ldc; selecting = featsel(3, [1 2]) * ldc; ending = pcam([], 2) * ldc(a(:, 1:2));
split = parallel([ldc; qdc], [1 2]); parts = [featsel(3, 1) * ldc, featsel(3, 2) * ldc];
fixed_first = normm * w; fixed_last = w * normm; trained = a * (sigm * ldc);
sizes = [size(waiting), size(fixed_first), fixed_first.size_in, fixed_last.size_out];
clear a
%% scale_before_the_sigmoid
a = points;
before = +(a * (nmc(a) * 2)); after = +(a * (2 * nmc(a))); densities = +(a * (ldc(a) * 3));
clear a
%% no_objects
a = points; sets = {a([], :)};
outputs = size(sets{1} * ldc(a)); projected = size(sets{1} * pcam(a, 2));
labels = sets{1} * ldc(a) * labeld;
clear a sets
%% unknown_class
a = points; sets = {prdataset(+a, zeros(12, 1))};
[e, counts] = testd(sets{1} * ldc(a));
clear a sets
%% complex_outputs
sets = {prdataset([1, 2i; -3, 1 + 1i], [1; 2])};
labels = setfeatlab(sets{1}, [5; 7]) * labeld;
clear sets
%% displayed_dataset
a = prdataset([1 2; 3 4], [1; 2]);
same = strcmp(evalc('disp(a)'), evalc('disp(+a)'));
clear a
%% image_size_of_the_input
a = points; w = pcam([a, a], 2); w.size_in = [2 3 1];
given = w.size_in; both = size(w); outputs = abs(+([a, a] * w));
clear a
%% firstmeanc
function w = firstmeanc(a, v)
if nargin < 2
  w = prmapping(mfilename, 'trained', struct('centre', mean(+seldat(a, 1))), getlablist(a), size(a, 2), 2);
else
  d = distm(+a, v.data.centre);
  w = setdat(a, [1 ./ (1 + d), d ./ (1 + d)], v);
end
%% members_of_mclassc
a = prdataset(+points, 1 + mod(1:12, 3)');
w = mclassc(a, prmapping('firstmeanc', 'untrained'));
centre = w.data{2}.data{1}.data.centre;
clear a
