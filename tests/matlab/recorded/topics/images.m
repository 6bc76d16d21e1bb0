% needs: image
% tolerance: 1e-9
%% grey
function x = grey
x = reshape(mod((1:63) .^ 2, 23), 7, 9) / 22;
%% blobs
function b = blobs
b = logical([0 1 1 1 1 0 0 0 1; 0 1 0 0 1 0 0 0 0; 0 1 1 1 1 1 0 1 1; 0 0 0 1 1 0 0 1 1; 1 0 0 0 1 0 0 1 0; 1 1 0 0 0 1 0 0 0]);
%% classes
x = grey; u = im2uint8(x); d = im2double(u); w = im2uint16(u); s = im2single(blobs); m = mat2gray(x * 3 - 1);
m2 = mat2gray(x, [0.2 0.6]); c = imcomplement(u); cx = imcomplement(x); cb = imcomplement(blobs);
t = graythresh(u); b = im2bw(x, 0.4); bu = im2bw(u, t);
%% colours
% tolerance: 1e-5
x = cat(3, grey, 1 - grey, grey .^ 2); g = rgb2gray(x); u = rgb2gray(im2uint8(x));
%% resizing
% Octave does not normalise the widened kernel, so these shrink by whole factors only.
x = grey; a = imresize(x, [7 3]); b = imresize(x, 2); c = imresize(x, [10 3], 'bilinear');
d = imresize(x, [14 3], 'nearest'); e = imresize(x, 0.5); f = imresize(x, [10 NaN]); g = imresize(blobs, 2, 'nearest');
h = imresize(cat(3, x, 1 - x), [8 3]); k = imresize(x, 0.5, 'bilinear', 'Antialiasing', false); m = imresize(x, 3, 'box');
%% resizing_with_ties
sums = zeros(60, 3); sides = [12 20 30];
for n = 1:60
  for k = 1:3, sums(n, k) = sum(imresize(1:n, [1 sides(k)], 'nearest')); end
end
%% turning
x = grey; a = imrotate(x, 90); b = imrotate(x, -180); e = imrotate(x, 90, 'nearest', 'crop');
x = padarray(x, [1 1]); c = imrotate(x, 30, 'bilinear', 'crop'); d = imrotate(x, 20, 'nearest', 'crop');
%% cropping_and_padding
x = grey; a = imcrop(x, [2 3 4 2]); b = padarray(x, [1 2]); c = padarray(x, [2 1], 'replicate', 'post');
d = padarray(x, 1, 5, 'pre'); e = padarray(x, [2 2], 'symmetric'); f = padarray(blobs, [1 1], 'circular');
%% transforming
T = maketform('affine', [1 0 0; 1 1 0; 0 0 1]); a = imtransform(grey, T, 'nearest');
p = tformfwd(T, [1 2; 3 4]); U = maketform('projective', [0 0; 1 0; 1 1; 0 1], [0 0; 2 0; 3 3; 0 1]);
q = tformfwd(U, [0.5 0.5]); clear T U
%% morphology
b = blobs; x = grey; d = imdilate(b, strel('disk', 1, 0)); e = imerode(x, strel('square', 3));
c = imclose(b, strel('diamond', 1)); o = imopen(x, strel('rectangle', [3 1])); s = imdilate(x, [1 1 0; 0 1 0; 0 0 0]);
t = imerode(x, [1 1 0; 0 1 0; 0 0 0]); u = imerode(im2uint8(x), ones(2)); l = getnhood(strel('line', 7, 45));
%% lookup_tables
b = blobs; c = bwmorph(b, 'clean'); m = bwmorph(b, 'majority'); r = bwmorph(b, 'remove');
t = bwmorph(b, 'thin', Inf); d = bwmorph(b, 'dilate', 2); f = bwmorph(~b, 'fill');
%% components
b = blobs; [l, n] = bwlabel(b); l4 = bwlabel(b, 4); cc = bwconncomp(b); p = sort(cc.PixelIdxList{2}); k = cc.NumObjects;
m = labelmatrix(cc); o = bwareaopen(b, 4); f = imfill(b, 'holes'); g = imfill(grey, 'holes'); clear cc
%% properties
x = grey; r = regionprops(blobs, x(1:6, :), 'all'); n = size(r); area = [r.Area]; c = [r.Centroid]; box = [r.BoundingBox];
major = [r.MajorAxisLength]; minor = [r.MinorAxisLength]; ecc = [r.Eccentricity]; angle = [r.Orientation];
euler = [r.EulerNumber]; filled = [r.FilledArea]; ex = [r.Extrema]; p = [r.Perimeter]; list = sortrows(r(2).PixelList);
im = r(2).Image; w = [r.WeightedCentroid]; mi = [r.MeanIntensity]; extent = [r.Extent]; clear r
whole = regionprops(double(blobs), 'Area', 'Centroid');
%% filtering
x = grey; k = [1 2; 3 4; 5 6]; a = imfilter(x, k); b = imfilter(x, [k k(:, 1)], 'conv', 'full'); c = imfilter(x, fspecial('sobel'), 'replicate');
u = imfilter(im2uint8(x), fspecial('average')); g = fspecial('gaussian', [3 5], 1.2); l = fspecial('laplacian');
h = fspecial('unsharp'); p = fspecial('prewitt'); m = medfilt2(x); mb = medfilt2(blobs, [3 3]); ms = medfilt2(x, [3 5], 'symmetric');
%% files
x = im2uint8(grey); imwrite(x, 'a.png'); a = imread('a.png'); imwrite(cat(3, x, 255 - x, x), 'b.tif'); b = imread('b.tif');
imwrite(blobs, 'c.png'); c = imread('c.png'); imwrite(im2uint16(x), 'd.png'); d = imread('d', 'png');
