% Writes calls.mat from calls.tsv. Run it in Octave, with PRTools 5 on the path.
% A row of that table has the data, a mapping in MATLAB, the same in Python or -, and a check.
% With 'equal', and 'signs' for axes that have any sign, some rows of the outputs are kept. Other
% words say why not: 'random', 'optimiser', 'differs' (docs/differences.md), and 'unmatched' for
% results that are no numbers or that Octave cannot compute.
warning('off', 'all'); pkg load statistics image;
addpath(fileparts(which('prmap')));  % before the image package, which has an affine too
prwaitbar off; prwarning(0); prtime(inf);
rand('seed', 1); randn('seed', 1);

% Defining a network or libsvc needs nothing from their toolboxes.
function found = checktoolbox(name)
  found = false;
end

function x = rounded(x)
  x = round(1024 * x) / 1024;
end

fruit = char('apple', 'fig', 'pear');
centres = [0 0 0; 2 1 0; 0 2 2];
classes = [ones(12, 1); 2 * ones(15, 1); 3 * ones(18, 1)];
a = prdataset(rounded(randn(45, 3) + centres(classes, :)), fruit(classes, :));
t = prdataset(rounded(randn(15, 3) + centres(classes(1:3:end), :)), fruit(classes(1:3:end), :));
two = prdataset(+a(1:24, :), classes(1:24) * 10);
d = a * udc(a) * classc;
dd = sqrt(distm(t));
x = +a - mean(+a);
r = gendatr(x, rounded(x * [1; -2; 0.5] + randn(45, 1)));
fit = r * linearr(r);
images = zeros(10, 9, 1, 12);
for n = 1:12
  images(3:8, 2:5 + 2 * (n > 6), 1, n) = 0.25 + rounded(0.75 * rand(6, 4 + 2 * (n > 6)));
end
im = prdataset(im2obj(images, [10 9]), 1 + ((1:12)' > 6));
rgb = im2obj(rounded(rand(6, 5, 3, 2)), [6 5 3]);
pixels = setfeatlab(im2feat(rounded(rand(6, 5, 3))), fruit);
data = struct('a', a, 't', t, 'two', two, 'd', d, 'dd', dd, 'r', r, 'fit', fit, 'im', im, ...
              'rgb', rgb, 'pixels', pixels);

cases = struct('w', {}, 'outputs', {});
for row = strsplit(strtrim(fileread('calls.tsv')), "\n")
  cells = strsplit(row{1}, "\t");
  [name, expression, ~, check] = cells{:};
  evalc(['w = ' expression ';']);
  outputs = [];
  if any(strcmp(check, {'equal', 'signs'}))
    % Some mappings that need training say that they are fixed or trained.
    evalc('outputs = data.(name) * w;');
    if ismapping(outputs)
      outputs = data.(name) * outputs;
    end
    outputs = double(+outputs);
    outputs = outputs(1:ceil(end / 5):end, :);
  end
  cases(end + 1) = struct('w', w, 'outputs', outputs);
end

% Chains that are trained on a datafile, whose images differ in size.
global CHECK_SIZES; CHECK_SIZES = false;
folder = tempname();
pictures = cell(1, 16);
for n = 1:16
  wide = n > 8;
  pictures{n} = zeros(12 + mod(n, 3), 14 + mod(n, 2), 'uint8');
  pictures{n}(3:8 + mod(n, 3), 2:5 + 5 * wide) = 50 + 200 * rand(6 + mod(n, 3), 4 + 5 * wide);
  mkdir(fullfile(folder, {'narrow', 'wide'}{1 + wide}));
  imwrite(pictures{n}, fullfile(folder, {'narrow', 'wide'}{1 + wide}, sprintf('%02d.png', n)));
end
files = prdatafile(folder);
chains = struct('recipe', {}, 'w', {}, 'outputs', {});
for recipe = {
  'files * (im_box([], 0, 1) * im_resize([], [6 6]) * datasetm * pcam([], 3) * qdc)', ...
  'files * (im_box([], 0, 1) * im_box([], 1, 0) * im_resize([], [8 8]) * im_gauss * datasetm * knnc([], 1) * classc)', ...
  'im_box([], 0, 1) * im_profile([], 3, 3) * fisherc(prdataset(im_profile(im_box(files, 0, 1), 3, 3)))'}
  w = eval(recipe{1});
  chains(end + 1) = struct('recipe', recipe{1}, 'w', w, 'outputs', +prdataset(files * w));
end
confirm_recursive_rmdir(false); rmdir(folder, 's');
save -v7 calls.mat cases data chains pictures
