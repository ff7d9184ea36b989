"""Functions to minimize, with their oracles and constants. One file a family."""

from course.functions.compressors import *
from course.functions.conjugates import *
from course.functions.coordinate_views import *
from course.functions.counted import *
from course.functions.finite_sums import *
from course.functions.gaussian_smoothing import *
from course.functions.hard import *
from course.functions.margins import *
from course.functions.mirror_maps import *
from course.functions.multiclass import *
from course.functions.nonsmooth import *
from course.functions.norms import *
from course.functions.penalties import *
from course.functions.precision import *
from course.functions.probability import *
from course.functions.programs import *
from course.functions.regression import *
from course.functions.residuals import *
from course.functions.robust import *
from course.functions.saddle import *
from course.functions.smooth import *
from course.functions.surrogates import *
