"""The course's theorems. Most are named after the method that they are about.

`help(bounds.fista)` gives a theorem's statement and constants. `bounds.fista(L=L, R=R)` is the bound as a function
of k, which `plots.convergence` draws, and whose `check(gaps)` asserts that a run obeys it.
"""

from course.bounds.acceleration import (
    fista,
    gradient_span,
    gradient_span_chain,
    nesterov,
    nesterov_smoothing,
    nesterov_strongly_convex,
    restarted,
    shrinking_smoothing,
    smoothing_tuned,
    total_variation,
)
from course.bounds.alternating import (
    alternating_minimization,
    alternating_projections,
    alternating_subspaces,
    coordinate_cyclic,
    coordinate_importance,
    coordinate_proximal,
    coordinate_uniform,
    gauss_southwell,
    sinkhorn,
)
from course.bounds.conditional_gradient import away_frank_wolfe, frank_wolfe, frank_wolfe_gap
from course.bounds.constrained import augmented_lagrangian, central_path
from course.bounds.games import hedge, hedge_fixed_steps, hedge_regret, regret_matching
from course.bounds.gradient import (
    armijo_descent,
    exact_descent_quadratic,
    gradient_descent,
    gradient_descent_nonconvex,
    gradient_descent_sharp,
    gradient_descent_strongly_convex,
)
from course.bounds.linear_systems import (
    chebyshev,
    chebyshev_sharp,
    conjugate_gradient,
    heavy_ball,
    richardson,
)
from course.bounds.metric import (
    compressed_descent,
    error_feedback,
    error_feedback_memory,
    sign_descent,
    steepest_descent,
    steepest_descent_nonconvex,
    steepest_descent_strongly_convex,
)
from course.bounds.minimax import (
    alternating_descent_ascent_bilinear,
    average_of_cycle,
    descent_ascent,
    descent_ascent_bilinear,
    descent_ascent_fixed_step,
    descent_ascent_stochastic,
    descent_ascent_strongly_monotone,
    descent_ascent_weighted,
    dual_ascent,
    dual_ascent_primal,
    exponential_average_of_cycle,
)
from course.bounds.mirror import (
    dual_averaging,
    exponentiated_gradient,
    mirror_descent,
    mirror_descent_smooth,
    signed_exponentiated_gradient,
)
from course.bounds.monotone import (
    extragradient,
    extragradient_bilinear,
    extragradient_residual,
    mirror_prox,
    optimistic_gradient,
)
from course.bounds.nonsmooth import (
    pegasos,
    polyak_subgradient,
    subgradient,
    subgradient_decaying_step,
    subgradient_fixed_step,
    subgradient_strongly_convex,
)
from course.bounds.proximal import (
    backtracking_proximal_gradient,
    projected_gradient,
    proximal_gradient,
    proximal_gradient_strongly_convex,
    proximal_point,
)
from course.bounds.search import (
    compass_failed_poll,
    gaussian_smoothing_bias,
    gaussian_smoothing_curvature,
    golden_section,
    random_directions,
    random_directions_nonconvex,
    spsa,
    two_point_sgd,
)
from course.bounds.second_order import cubic_newton, cubic_newton_nonconvex, newton_quadratic, power_iteration
from course.bounds.separation import (
    perceptron,
    perceptron_norm,
    relaxed_projection,
    relaxed_projection_mistakes,
)
from course.bounds.smoothness import descent_lemma, gradient_descent_any_step, gradient_step
from course.bounds.splitting import (
    accelerated_primal_dual,
    douglas_rachford,
    douglas_rachford_sharp,
    douglas_rachford_strongly_convex,
    federated_splitting,
    peaceman_rachford,
    primal_dual_hybrid_gradient,
)
from course.bounds.stochastic import (
    adaboost,
    adagrad,
    calibrated_task_gap,
    kernel_sgd,
    saga,
    sgd_averaged,
    sgd_averaged_any_step,
    sgd_constant_step,
    sgd_decaying_step,
    svrg,
)
from course.bounds.theorem import Bound, Theorem

__all__ = [
    "Bound", "Theorem", "accelerated_primal_dual", "adaboost", "adagrad",
    "alternating_descent_ascent_bilinear", "alternating_minimization", "alternating_projections",
    "alternating_subspaces", "armijo_descent", "augmented_lagrangian", "average_of_cycle", "away_frank_wolfe",
    "backtracking_proximal_gradient", "calibrated_task_gap", "central_path", "chebyshev", "chebyshev_sharp",
    "compass_failed_poll", "compressed_descent", "conjugate_gradient", "coordinate_cyclic",
    "coordinate_importance", "coordinate_proximal", "coordinate_uniform", "cubic_newton",
    "cubic_newton_nonconvex", "descent_ascent", "descent_ascent_bilinear", "descent_ascent_fixed_step",
    "descent_ascent_stochastic", "descent_ascent_strongly_monotone", "descent_ascent_weighted",
    "descent_lemma", "douglas_rachford", "douglas_rachford_sharp", "douglas_rachford_strongly_convex",
    "dual_ascent", "dual_ascent_primal", "dual_averaging", "error_feedback", "error_feedback_memory",
    "exact_descent_quadratic", "exponential_average_of_cycle", "exponentiated_gradient", "extragradient",
    "extragradient_bilinear", "extragradient_residual", "federated_splitting", "fista", "frank_wolfe",
    "frank_wolfe_gap", "gauss_southwell", "gaussian_smoothing_bias", "gaussian_smoothing_curvature",
    "golden_section", "gradient_descent", "gradient_descent_any_step", "gradient_descent_nonconvex",
    "gradient_descent_sharp", "gradient_descent_strongly_convex", "gradient_span", "gradient_span_chain",
    "gradient_step", "heavy_ball", "hedge", "hedge_fixed_steps", "hedge_regret", "kernel_sgd",
    "mirror_descent", "mirror_descent_smooth", "mirror_prox", "nesterov", "nesterov_smoothing",
    "nesterov_strongly_convex", "newton_quadratic", "optimistic_gradient", "peaceman_rachford", "pegasos",
    "perceptron", "perceptron_norm", "polyak_subgradient", "power_iteration", "primal_dual_hybrid_gradient",
    "projected_gradient", "proximal_gradient", "proximal_gradient_strongly_convex", "proximal_point",
    "random_directions", "random_directions_nonconvex", "regret_matching", "relaxed_projection",
    "relaxed_projection_mistakes", "restarted", "richardson", "saga", "sgd_averaged", "sgd_averaged_any_step",
    "sgd_constant_step", "sgd_decaying_step", "shrinking_smoothing", "sign_descent",
    "signed_exponentiated_gradient", "sinkhorn", "smoothing_tuned", "spsa", "steepest_descent",
    "steepest_descent_nonconvex", "steepest_descent_strongly_convex", "subgradient",
    "subgradient_decaying_step", "subgradient_fixed_step", "subgradient_strongly_convex", "svrg",
    "total_variation", "two_point_sgd",
]  # fmt: skip


def __dir__() -> list[str]:
    return __all__
