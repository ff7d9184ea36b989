"""Checks on arguments, declared in signatures so that a method's body is only its mathematics."""

from course.arguments.decorators import *
from course.arguments.shapes import *
from course.arguments.values import *
