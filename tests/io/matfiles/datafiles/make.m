% Writes the datafiles here, and what PRTools reads from them. Run it in Octave, in an empty folder,
% with PRTools 5 on the path.
warning('off', 'all'); pkg load statistics image; prwaitbar off; prwarning(0); prtime(inf);
save_default_options('-v7'); rand('seed', 1); randn('seed', 1);
names = {'flat', 'tall'};
picture = @(class) blkdiag(0, 0.25 + round(180 * rand(2 + 3 * (class == 2) + randi(2), 2 + 3 * (class == 1) + randi(2))) / 256, 0);

for class = 1:2
  mkdir(['raw/' names{class}]); mkdir(['colour/' names{class}]); mkdir(['matrices/' names{class}]);
  for n = 1:3
    imwrite(uint8(256 * picture(class)), sprintf('raw/%s/%d.png', names{class}, n));
  end
  imwrite(uint8(255 * rand(3, 4, 3)), sprintf('colour/%s/1.png', names{class}));
  x = uint8(255 * rand(2, 3)); save(sprintf('matrices/%s/1.mat', names{class}), 'x');
end
mkdir('cells');
images = {picture(1), picture(1), picture(1); picture(1), picture(1), picture(1)}; save('cells/flat.mat', 'images');
images = {picture(2), picture(2), picture(2), picture(2)}; save('cells/tall.mat', 'images');

mkdir('halfbaked'); mkdir('soft');
for n = 1:2
  a = prdataset(round(64 * randn(4, 3)) / 64, char(names{[1 2 2 1]}));
  a = setprior(setfeatlab(a, char('height', 'width', 'mass')), [0.25 0.75]);
  a = setident(a, [7; 1; 5; 3] + n - 1);
  save(sprintf('halfbaked/part%d.mat', n), 'a');
  p = round(16 * rand(4, 1)) / 16;
  a = setident(setlabels(setlabtype(a, 'soft'), [p 1 - p]), (1:4)' + 4 * n);
  save(sprintf('soft/part%d.mat', n), 'a');
end

raw = prdatafile('raw'); colour = prdatafile('colour'); matrices = prdatafile('matrices', 'raw', 'load');
cells = prdatafile('cells', 'cell');
halfbaked = prdatafile('halfbaked', 'half-baked'); soft = prdatafile('soft', 'half-baked');
small = im_box([], 0, 1) * im_resize([], [4 4]);
mature = savedatafile(cells * small, [], fullfile(pwd, 'mature'), 0, 64);
savedatafile(cells * small, [], fullfile(pwd, 'bytes'), 8, 64);
softmature = savedatafile(soft, [], fullfile(pwd, 'softmature'), 0, 15);
mkdir('precooked');
for n = 1:2
  file = fopen(sprintf('precooked/part%d.arff', n), 'w');
  fprintf(file, '@relation bars\n@attribute height numeric\n@attribute width numeric\n@attribute class {flat,tall}\n@data\n');
  fprintf(file, '%d,5,flat\n7,%d,tall\n', n, n); fclose(file);
end
prdatafile('precooked', 'pre-cooked', 'prarff');  % which PRTools defines, but cannot read
created = createdatafile(setprior(raw([5 1 6 2 4], :), [0.4 0.6]) * im_box, 'created', pwd, 'cell');
w = prdataset(cells * small) * (pcam([], 2) * nmc);

recipes = {
  'raw * small', 'colour', 'matrices', 'cells * small', 'halfbaked', 'soft', 'mature', 'created * small', ...
  'setprior(cells([9 2 7 1 2], :), [0.3 0.7]) * small', 'raw([6 1 4], :) * im_resize([], [3 5])', ...
  'cells * small * im_gauss([], 0.7)', '(2 - cells * small) * 3', 'sqrt(abs(-raw)) * small > 0.7', ...
  'cells * small * im_profile([], 2, 2)', 'cells * small * w', 'raw * small * (w * classc)', ...
  'mature([8 3], :) * im_invert', 'halfbaked([8 1 2], :) * pcam(prdataset(halfbaked), 2)', ...
  'cells * small + cells * im_resize([], [4 4])', '[raw * small, raw * im_resize([], [4 4])]', ...
  'colour * im_gray', 'bandsel(colour, [3 1])', 'bandsel(colour, [3; 2])', 'cells * small * sigm', 'softmature', ...
  '[cells(1:2, :); cells(8, :)] * small'};
saved = struct(); expected = struct();
for n = 1:numel(recipes)
  a = eval(recipes{n}); name = sprintf('a%d', n);
  saved.(name) = a;
  b = prdataset(a);
  expected.(name) = {recipes{n}, +b, getlabels(b), getident(b)};
end
save('saved.mat', '-struct', 'saved'); save('expected.mat', '-struct', 'expected');
