"""The models behind the lectures' applications."""

from course.models.attacks import *
from course.models.baselines import *
from course.models.black_box import *
from course.models.boosting import *
from course.models.certification import *
from course.models.clients import *
from course.models.completion import *
from course.models.digits import *
from course.models.gan import *
from course.models.graphical import *
from course.models.kuhn_poker import *
from course.models.language import *
from course.models.lasso import *
from course.models.matrix_game import *
from course.models.maximum_entropy import *
from course.models.mixture import *
from course.models.network import *
from course.models.pagerank import *
from course.models.poisoning import *
from course.models.svm import *
from course.models.total_variation import *
from course.models.training import *
