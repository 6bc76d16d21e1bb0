% Writes bags.mat: datasets and mappings of the mil toolbox, and what it computes with them.
% Run it in Octave, with PRTools 5, dd_tools and mil on the path. With brackets for braces, a
% recipe is valid Python too. In citation_mil, sort(dz(i,:)) must first become sort(+dz(i,:)):
% PRTools 5.4 sorts a dataset along its columns, which makes the first bag the nearest to all.
warning('off', 'all'); pkg load statistics; prwaitbar off; prwarning(0); prtime(inf);

function a = some_bags(count, names)
  bag = repelem((1:count)', 2 + mod(7 * (1:count)', 5));
  positive = mod(bag, 3) > 0 & rand(size(bag)) < 0.45;
  x = round(1024 * (randn(numel(bag), 3) + positive * [2 1 0])) / 1024;
  order = randperm(numel(bag));
  classes = ['negative'; 'positive'];
  a = genmil(x(order, :), classes(positive(order) + 1, :), names(bag(order), :));
end

rand('seed', 2); randn('seed', 2);
a = some_bags(14, 3 * randperm(14)');
t = some_bags(7, char('pear', 'fig', 'apple', 'lime', 'plum', 'date', 'kiwi'));
q = t * (a * qdc * classc);
x = +a; lab = getlab(a); id = getbagid(a);
counted = genmil(x, lab, id, 3);
cells = genmil(getbags(t), nthargout(2, @getbags, t));

% Whether prpy's training gives the same, and the recipes.
groups = {
  true, {'milvector(a)', 'milvector(a, ''s'')', 'milvector(a, ''e'')', 'milvector(a, ''u'')', ...
    'milvector(a, ''c'')', 'milvector(a, ''n'')', 'milvector(a, [''m''; ''n''; ''e''])', ...
    'milproxm(a)', 'milproxm(a, ''min'')', 'milproxm(a, ''summin'')', 'milproxm(a, ''mm'')', ...
    'milproxm(a, ''meanmin'', {''d'', 1})', 'milproxm(a, ''mm'', {''c'', 1})', ...
    'milproxm(a, ''meanmean'')', 'milproxm(a, ''m'')', 'milproxm(a, ''r'', {1.5})', ...
    'milproxm(a, ''mmd'', {2})', 'milproxm(a, ''miGraph'', {2, 0.3})', ...
    'simple_mil(a)', 'simple_mil(a, 0.4, ldc)', 'simple_mil(a, 2, parzenc([], 1))', ...
    'simple_mil(a, ''noisyor'', qdc)', 'simple_mil(a, ''sumlog'', ldc)', ...
    'simple_mil(a, ''first'', udc)', 'citation_mil(a)', 'citation_mil(a, 1, 5, 0)', ...
    'citation_mil(a, 1, 2, 4, ''minmin'')', 'citation_mil(a, 1, 3, 2, ''mmd'', {2})', ...
    'miles(a)', 'miles(a, 0.2, ''r'', 1.5)', 'miles(a, 10, ''e'', 2)', 'miles(a, 1, ''p'', 2)', ...
    'a * (ldc * classc * milcombine([], ''mean''))', ...
    'a * (scalem([], ''variance'') * milproxm(''mm'') * nmc)', ...
    'a * (scalem([], ''variance'') * milvector(''e'') * ldc)'};
  false, {'miles(a, 1, ''r'', NaN)', ...  % whose solver stops short of the optimum
    'spec_mil(a, ''presence'', svc(dd_proxm([], ''r'', 2), 1) * classc)'}};

cases = struct('recipe', {}, 'repeats', {}, 'w', {}, 'outputs', {});
for row = groups'
  for recipe = row{2}
    try
      evalc(['w = ' recipe{1} ';']);
      cases(end + 1) = struct('recipe', recipe{1}, 'repeats', row{1}, 'w', w, 'outputs', t * w);
    catch failure
      printf('%s: %s (%s)\n', recipe{1}, failure.message, failure.stack(1).name);
    end
  end
end

rules = {'presence', 'first', 'majority', 'noisyor', 'sumlog', 'average', 0.1, 0.5, 2, 9};
for k = 1:numel(rules)
  combined{k} = +milcombine(q, rules{k});
  by_first_column{k} = +milcombine(q, rules{k}, 1);
end
label_rules = {'presence', 'first', 'majority', 0.3, 0.5, 2, 3};
for k = 1:numel(label_rules)
  bag_labels{k} = nthargout(2, @getbags, genmil(x, lab, id, label_rules{k}));
end
i = 4;
for k = 1:4
  [~, ~, i, ~, test_rows{k}] = milcrossval(a, i);
end
upper_assignments = +milkernel(t, a, 'linass');
[roc, thr] = milroc(milcombine(q));
untrained = {milvector('e'), milproxm('r', {2}), simple_mil([], 0.4, ldc), citation_mil, ...
  miles([], 2, 'r', 2), ldc * classc * milcombine([], 2)};
save -v7 bags.mat cases untrained a t q counted cells rules combined by_first_column label_rules ...
  bag_labels test_rows upper_assignments roc thr
