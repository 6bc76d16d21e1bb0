% Writes images.mat: image routines, and what PRTools gives for them. Run it in Octave, with
% PRTools 5 on the path, in a folder that has a copy of raw without its definition.
warning('off', 'all'); pkg load statistics image; prwaitbar off; prwarning(0); prtime(inf);
rand('seed', 1);

s.grey = im2obj(round(16 * rand(7, 10, 1, 3)) / 16, [7 10]);
s.colour = im2obj(round(255 * rand(6, 5, 2, 2)) / 256, [6 5 2]);
s.binary = im2obj(double(rand(8, 9, 1, 3) > 0.6), [8 9]);
s.table = im2obj(round(8 * rand(3, 4, 1, 4)) - 2, [3 4]);
s.other = im2obj(round(14 * rand(4, 5, 1, 3)) - 5, [4 5]);

calls = {
  'patch_default', 'grey', im_patch
  'patch_half', 'grey', im_patch(0.5)
  'patch_grid', 'grey', im_patch([], [3 4], 2)
  'patch_overlap', 'grey', im_patch([], [4 5], [2 3])
  'patch_bands', 'colour', im_patch([], 2, 2)
  'patch_user', 'colour', im_patch([], [4 3], [1 1; 6 5; 3 2], 'user')
  'patch_relative', 'grey', im_patch([], 3, [0.1 0.9; 0.5 0.5], 'user')
  'fft', 'colour', im_fft
  'fft_log', 'grey', im_fft('abs', 'fftshift', 'log')
  'fft_imag', 'colour', im_fft('fftshift', 'imag')
  'fft_chain', 'grey', im_fft * filtim('abs') * filtim('fftshift')
  'hist_default', 'colour', im_hist
  'hist_count', 'grey', im_hist([], 9)
  'hist_centres', 'colour', im_hist([], [0.125 0.375 0.5])
  'label_eight', 'binary', im_label
  'label_four', 'binary', im_label(1)
  'histm_centres', 'grey', histm([], [0.125 0.375 0.5])
  'histm_table', 'other', histm(s.table, 4)
  'histm_default', 'table', histm(s.table)
  'histm_grey', 'grey', histm(s.grey, 8)
  'histm_colour', 'colour', histm(s.colour, 5)
};
for n = 1:rows(calls)
  [name, data, w] = calls{n, :};
  try
    evalc('out = +(s.(data) * w);');
    s.calls.(name) = struct('data', data, 'w', w, 'out', out);
  catch e, disp([name ': ' e.message]), end
end
s.untrained = {histm([], 4), im_stretch([], 5, 95, 0, 1), im_hist_equalize, im_select_blob, labelim};

a = prdatafile('raw');
small = a * im_resize([6 6]);
queues = {
  'patches', 'a * im_patch([], 3, 2)'
  'random', 'a * im_patch([], 3, 2, ''rand'')'
  'spectrum', 'small * im_fft(''abs'', ''fftshift'')'
  'spectrum_chain', 'small * im_fft * filtim(''abs'')'
  'hist', 'a * im_hist([], 8)'
  'histm_centres', 'a * histm([], [0 0.3 0.6])'
  'histm', 'a * histm(a, 6)'
  'label', 'small * im_label'
};
for n = 1:rows(queues)
  try
    evalc(['b = ' queues{n, 2} '; out = +prdataset(b);']);
    s.queues.(queues{n, 1}) = struct('a', b, 'out', out);
  catch e, disp([queues{n, 1} ': ' e.message]), end
end
[s.names, s.dirs] = filenames(a);
save('-v7', 'images.mat', '-struct', 's');
