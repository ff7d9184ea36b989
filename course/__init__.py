"""Reference solvers for Optimization for Data Science. The same code runs on NumPy and CuPy arrays.

>>> f = course.Logistic(X, y, ridge=1e-3)
>>> result = course.run(course.gradient_descent(f, w, step=1 / f.L), 500, record={"loss": f})
"""

from course import bounds as bounds
from course import data as data
from course import plots as plots
from course.arrays import beside as beside
from course.arrays import to_host as to_host
from course.costs import cost_curve as cost_curve
from course.costs import first_below as first_below
from course.device import prefer_cpu as prefer_cpu
from course.device import to_device as to_device
from course.driver import Result as Result
from course.driver import iterates as iterates
from course.driver import run as run
from course.functions import *
from course.methods import *
from course.models import *
from course.optima import Optimum as Optimum
from course.optima import least_deviations as least_deviations
from course.optima import reference_optimum as reference_optimum
from course.sets import *
from course.source import show_source as show_source
from course.status import Status as Status
from course.widgets import Slider as Slider
from course.widgets import explore as explore
