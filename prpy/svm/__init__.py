"""Support vector machines: their kernels, their dual problems, and two solvers for those.

Every SVM here learns ``f(x) = sum(dual_coef[t] * kernel(x, object[t])) + intercept`` from a dual
problem of one form. The modules, in the order in which a fit uses them:

- ``kernels`` turns what the user gave as a kernel into a function that computes it.
- ``gram`` gives the kernel matrix of the training set: precomputed, or through a kernel cache.
- ``svc_dual`` and ``svr_dual`` state C-SVC, nu-SVC, epsilon-SVR and nu-SVR in that form, and
  ``svdd_dual`` the support vector data description.
- ``dual_problem`` defines the form, its notation and its KKT conditions. Read it first.
- ``solver`` tries SMO. If that does not converge it turns to the interior-point method, where
  that fits in memory. nu-SVC has SMO alone, and raises nu instead.
- ``decomposition`` selects working sets and shrinks. It hands each subproblem to sequential
  minimal optimisation (SMO), which is compiled: ``prpy._compiled.svm.smo``.
- ``interior_point`` is the fallback, a primal-dual interior-point method.
- ``kernel_expansion`` is the trained f, which gives the decision values of new objects.

This package knows only two classes or one target. One-vs-rest, one-vs-one and confidences are in
``prpy.classify.svm``, the regression routines in ``prpy.regress.svr``, and the data descriptions in
``prpy.oneclass.svdd``.

References
----------
Platt, Sequential minimal optimization, Microsoft Research technical report, 1998.
Fan, Chen and Lin, Working set selection using second order information for training support
  vector machines, JMLR 6, 2005.
Chang and Lin, LIBSVM: a library for support vector machines, 2001, updated 2022.
"""
