% needs: prtools image
% tolerance: 1e-9
%% pictures
function x = pictures
x = reshape(mod((1:60) .^ 2, 7), 4, 5, 3);
%% halved
function y = halved(x, k)
y = x(1:2:end, :) * k;
%% conversions
a = im2obj(pictures); x = data2im(a); one = data2im(a, 2); b = im2obj(squeeze(x)); c = im2obj(uint8(one));
d = im2obj(pictures, [4 5 3]); y = data2im(d); e = im2obj({one, 2 * one}); f = im2feat(pictures); z = data2im(f);
%% on_a_matrix
x = pictures; x = [zeros(4, 2) x(:, :, 1)]; b = im_box(x, 1, 1); m = im_moments(x, 'central');
r = im_resize(x, [6 8], 'bilinear'); g = im_gauss(x, 1); c = im_mean(x); p = im_profile(x, 7, 4);
t = x * (im_box([], 0, 1) * im_resize([], [4 4])); bands = im_resize(pictures, [2 3]);
[cut, box] = im_box(x); n = imsize(im2obj(pictures));
%% filters
a = setlabels(im2obj(pictures), [1; 2; 1]); b = filtim(a, 'halved', {3}); c = a * filtim([], 'fliplr');
d = filtm(a, 'sum'); e = a * filtm([], 'halved', 2); f = filtim(pictures, 'halved', {2});
g = filtm([3 1 2; 9 8 7], 'sort'); h = a * mapm('mean', 2); k = mapm(a, 'fliplr'); m = mapm(a, 'abs');
