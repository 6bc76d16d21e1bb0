% Writes classifiers.mat. Run it in Octave, with PRTools 5 on the path.
warning('off', 'all'); pkg load statistics; prwaitbar off; prwarning(0); prtime(inf);
rand('seed', 2); randn('seed', 2);
classes = [ones(12, 1); 2 * ones(14, 1); 3 * ones(16, 1)];
centres = [0 0 0; 2 1 0; 0 2 2];
fruit = char('apple', 'fig', 'pear');
x = round(10 * (randn(42, 3) + centres(classes, :))) / 10;
a = setprior(prdataset(x, fruit(classes, :)), [0.2 0.5 0.3]);
two = prdataset(x(1:26, :), classes(1:26) * 10);
gap = a([1:12 27:42], :);
costly = setcost(a, [0 1 4; 2 0 1; 1 3 0]);
flat = setdata(a, [x(:, 1) ones(42, 1) x(:, 3)]);
named = setfeatlab(a, char('height', 'width', 'mass'));
% Steps of 0.05 fall on thresholds, on the edges of bins, and on perceptrons' boundaries.
t = [round(20 * (randn(20, 3) + 0.7)) / 20; x(1:4:end, :); (x(1:12, :) + x(21:32, :)) / 2; 5 -4 4];

kinds = classes + (rand(42, 1) < 0.3) .* (classes < 3);
nominal = setfeatdom(setdata(a, [kinds x(:, 2:3)]), {[1 2 3], [], []});
inapplicable = x;
inapplicable([13:20 40], 1) = inf;
inapplicable = setdata(a, inapplicable);
odd = [mod(1:size(t, 1), 5)' t(:, 2:3)];
odd(rand(size(odd)) < 0.25) = nan;
odd(rand(size(odd)) < 0.15) = inf;

function cases = applied(recipes, t)
  cases = struct('recipe', {}, 'w', {}, 'outputs', {}, 'names', {});
  for recipe = recipes
    w = evalin('base', recipe{1});
    d = prdataset(t) * w;
    cases(end + 1) = struct('recipe', recipe{1}, 'w', w, 'outputs', +d, 'names', getfeatlab(d));
  end
end

cases = applied({
  'treec(a)', 'treec(two, ''fishcrit'', -1)', 'treec(a, ''maxcrit'', -2, a(1:2:end, :))', ...
  'treec(a, ''maxcrit'', 1000)', 'treec(gap)', 'treec(costly)', 'stumpc(two) * classc', ...
  'dtc(named)', 'dtc(two, ''gini'', 0, ''prunep'')', 'dtc(a, ''igr'', 1)', ...
  'randomforestc(a, 4)', 'randomforestc(two, 1, 0) * classc', ...
  'naivebc(a)', 'naivebc(flat, 4) * classc', 'naivebc(two, gaussm)', ...
  'featsel(3, 2) * naivebc(a(:, 2))', 'featsel(3, 2) * naivebc(a(:, 2), parzenm([], 0.5))', ...
  'quadrc(two)', 'quadrc(a, 0.1, 0.2) * classc', 'featsel(3, 1) * quadrc(two(:, 1))', ...
  'subsc(a)', 'subsc(two, 2) * classc', 'subsc(gap)', 'vpc(a)', 'vpc(two, 3)', 'mclassc(a, vpc)', ...
  'polyc(a, fisherc, 2, 1)', 'perlc(a, 10)', 'mclassc(a, stumpc, ''multi'')', ...
  'adaboostc(a, stumpc, 4)', 'adaboostc(two, weakc, 3, fisherc)', 'baggingc(a, fisherc, 3, votec)', ...
  'setdata(wvotec([nmc(a) qdc(a)], [1 1]), {[nmc(a) qdc(a)], [0.75 2]})', ...
  'wvotec([treec(a) fisherc(a) qdc(a)], [1 2 1.5])', '[fisherc(a) ldc(a) loglc(a)] * votec', ...
  'baggingc(costly, stumpc, 3, votec)', 'mclassc(costly, stumpc, ''multi'')', ...
  'rsscc(a, nmc, 2, 3)', 'rejectc(a, naivebc, 0.2)', 'rejectc(two, subsc, 0.2, ''o'')', ...
  'nodatafile * (proxm(x(1:5, :), ''d'', 2) * cmapm(5, ''nexp'') * affine(x(6:10, :)))'}, t);
empty_class = applied({'nmc(gap)'}, t);
odd_cases = applied({'dtc(a)', 'dtc(nominal)', 'dtc(inapplicable)'}, odd);
save -v7 classifiers.mat cases empty_class odd_cases t odd
