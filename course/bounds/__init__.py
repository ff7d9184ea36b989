"""The course's theorems, one file a family: `bounds.gradient_descent(L=L, R=R).check(gaps)`."""

from course.bounds.acceleration import *
from course.bounds.alternating import *
from course.bounds.conditional_gradient import *
from course.bounds.constrained import *
from course.bounds.games import *
from course.bounds.gradient import *
from course.bounds.linear_systems import *
from course.bounds.metric import *
from course.bounds.minimax import *
from course.bounds.mirror import *
from course.bounds.monotone import *
from course.bounds.nonsmooth import *
from course.bounds.proximal import *
from course.bounds.search import *
from course.bounds.second_order import *
from course.bounds.separation import *
from course.bounds.smoothness import *
from course.bounds.splitting import *
from course.bounds.stochastic import *
from course.bounds.theorem import Bound as Bound
from course.bounds.theorem import Theorem as Theorem
