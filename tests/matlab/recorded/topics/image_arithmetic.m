% needs: image
%% saturation
x = uint8([10 200; 0 255]);
brighter = imadd(x, 100); twice = imadd(x, x); darker = imsubtract(x, 50); half = imdivide(x, 4);
shifted = imadd([0.5 -90], 90);
%% sizes
% error: one size
imadd([1 2; 3 4], [1 2])
