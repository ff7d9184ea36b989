"""Tests in ordinary scientific idioms, each with right and wrong answers as students write them.

An answer is called right if stock nbgrader gives it the point, which a test checks.
"""

from dataclasses import dataclass
from textwrap import dedent

from support.grading import Copy, answer, check, given

FILES = {"readings.txt": "1\n2\n3\n", "summary.txt": "0\n", "people.csv": "name,age\nA,30\nB,\nC,50\n"}
SET_UP = """
import builtins, contextlib, copy, dataclasses, inspect, io, json, logging, math, os, pickle, random, sys
import time, timeit, tracemalloc, unittest, warnings
from types import SimpleNamespace
from unittest.mock import MagicMock, mock_open, patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import scipy.integrate, scipy.interpolate, scipy.linalg, scipy.optimize, scipy.sparse, scipy.stats
import sympy as sp
from sklearn.base import BaseEstimator, clone
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

X = np.column_stack([np.arange(40.0), np.arange(40.0) % 3])
y = (X[:, 0] > 19).astype(int)
sales = lambda: pd.DataFrame({"shop": list("aabb"), "month": [1, 2, 1, 2], "sold": [1.0, 2, 3, None]})
t = sp.Symbol("t")
"""


@dataclass(frozen=True)
class Idiom:
    test: str
    right: tuple[str, ...]  # the first is the source's
    wrong: tuple[str, ...]


def idiom(test, *right, wrong):
    return Idiom(dedent(test).strip(), right, (wrong,) if isinstance(wrong, str) else tuple(wrong))


SCIPY = {
    "minimize": idiom(
        "found = lowest(lambda v: (v[0] - 2) ** 2)\nassert found.success and abs(found.x[0] - 2) < 1e-4",
        "def lowest(f): return scipy.optimize.minimize(f, [0.0])",
        "def lowest(f): return scipy.optimize.minimize(f, [0.0], method='L-BFGS-B')",
        wrong="def lowest(f): return scipy.optimize.minimize(lambda v: f(v + 1), [0.0])",
    ),
    "result_type": idiom(
        "assert isinstance(plan, scipy.optimize.OptimizeResult) and plan['fun'] == plan.fun == 1",
        "plan = scipy.optimize.linprog([1], bounds=(1, 2))",
        wrong=["plan = scipy.optimize.linprog([-1], bounds=(1, 2))", "plan = {'fun': 1}"],
    ),
    "ode": idiom(
        "assert abs(decay.y[0, -1] - math.exp(-1)) < 1e-2",
        "decay = SimpleNamespace(y=np.exp([[0, -1]]))",
        "decay = scipy.integrate.solve_ivp(lambda t, y: -y, (0, 1), [1.0], dense_output=True)",
        wrong="decay = scipy.integrate.solve_ivp(lambda t, y: y, (0, 1), [1.0])",
    ),
    "root": idiom(
        "assert crossing.converged and abs(crossing.root - 2) < 1e-6",
        "crossing = scipy.optimize.root_scalar(lambda v: v * v - 4, bracket=[0, 5])",
        wrong="crossing = scipy.optimize.root_scalar(lambda v: v * v - 9, bracket=[0, 5])",
    ),
    "t_test": idiom(
        "assert trial.pvalue < 0.05 and trial.df == 4 and trial.confidence_interval().high < 0",
        "trial = scipy.stats.ttest_ind([1, 2, 3], [7, 8, 9])",
        wrong="trial = scipy.stats.ttest_ind([7, 8, 9], [1, 2, 3])",
    ),
    "regression_line": idiom(
        "assert np.isclose(line.slope, 2) and np.isclose(line.intercept, 1)",
        "line = SimpleNamespace(slope=2, intercept=1)",
        "line = scipy.stats.linregress([0, 1, 2], [1, 3, 5])",
        wrong="line = scipy.stats.linregress([1, 3, 5], [0, 1, 2])",
    ),
    "distribution": idiom(
        "assert law.dist.name == 'norm' and law.mean() == 1 and law.var() == 4",
        "law = scipy.stats.norm(1, 2)",
        wrong="law = scipy.stats.norm(1, 4)",
    ),
    "spline": idiom(
        "assert np.isclose(curve(1.5), 2.25) and np.isclose(curve.derivative()(1), 2)",
        "curve = scipy.interpolate.CubicSpline(range(4), [0, 1, 4, 9])",
        "curve = scipy.interpolate.make_interp_spline(range(4), [0, 1, 4, 9])",
        wrong="curve = scipy.interpolate.make_interp_spline(range(4), [0, 1, 4, 9], k=1)",
    ),
    "polynomial": idiom(
        "assert (cubic + 1)(2) == 9 and cubic.deriv() == np.polynomial.Polynomial([0, 0, 3])",
        "cubic = np.polynomial.Polynomial([0, 0, 0, 1])",
        wrong="cubic = np.polynomial.Polynomial([1, 0, 0, 0])",
    ),
    "no_stored_zeros": idiom(
        "assert pruned(scipy.sparse.csr_array(np.eye(2))).nnz == 0",
        "def pruned(A): return scipy.sparse.csr_array(A.toarray() * 0)",
        wrong="def pruned(A): return A * 0",
    ),
}

PANDAS = {
    "group": idiom(
        "pd.testing.assert_series_equal(totals(sales()), sales().groupby('shop').sold.sum())",
        "def totals(d): return d.groupby('shop')['sold'].sum()",
        "def totals(d): return d.pivot_table('sold', 'shop', aggfunc='sum').sold",
        wrong="def totals(d): return d.groupby('shop').sold.mean()",
    ),
    "pivot": idiom(
        "assert wide.loc['b', 1] == 3 and wide.columns.name == 'month'",
        "wide = sales().pivot(index='shop', columns='month', values='sold')",
        "wide = sales().set_index(['shop', 'month']).sold.unstack()",
        wrong="wide = sales().pivot(index='month', columns='shop', values='sold')",
    ),
    "categories": idiom(
        "assert list(bands.cat.categories) == ['low', 'high'] and bands.cat.ordered",
        "bands = pd.cut(pd.Series([1, 9]), [0, 5, 10], labels=['low', 'high'])",
        wrong="bands = pd.Series(['low', 'high'], dtype='category')",
    ),
    "unordered": idiom(
        "assert colours.dtype == 'category' and not colours.cat.ordered",
        "colours = pd.Series(['red', 'blue'], dtype='category')",
        wrong="colours = pd.Series(pd.Categorical(['red', 'blue'], ordered=True))",
    ),
    "unused_category": idiom(
        "assert list(kept.cat.categories) == ['a']",
        "kept = pd.Series(list('ab'), dtype='category')[:1].cat.remove_unused_categories()",
        wrong="kept = pd.Series(list('ab'), dtype='category')[:1]",
    ),
    "frequency": idiom(
        "assert weekly.index.freqstr == 'W-SUN' and weekly.sum() == 14",
        "weekly = pd.Series(1, pd.date_range('2020-01-01', periods=14)).resample('W').sum()",
        wrong="weekly = pd.Series(1, pd.date_range('2020-01-01', periods=14))",
    ),
    "timestamp": idiom(
        "assert opened.quarter == 1 and opened.day_name() == 'Sunday'",
        "opened = pd.Timestamp('2020-03-01')",
        wrong="opened = pd.Timestamp('2020-01-03')",
    ),
    "period": idiom(
        "assert season == pd.Period('2020Q1')",
        "season = pd.Timestamp('2020-03-01').to_period('Q')",
        wrong="season = pd.Period('2020Q2')",
    ),
    "intervals": idiom(
        "assert counts.tolist() == [1, 2] and counts.index[0].right == 5",
        "counts = pd.cut(pd.Series([1, 6, 9]), [0, 5, 10]).value_counts(sort=False)",
        wrong="counts = pd.cut(pd.Series([1, 6, 9]), [0, 5, 10]).value_counts()",
    ),
    "missing": idiom(
        "assert people.age.dtype == 'Int64' and people.age[1] is pd.NA",
        "people = pd.read_csv('people.csv').convert_dtypes()",
        "people = pd.read_csv('people.csv', dtype={'age': 'Int64'})",
        wrong="people = pd.read_csv('people.csv')",
    ),
    "range_index": idiom(
        "assert isinstance(renumbered.index, pd.RangeIndex) and len(renumbered) == 3",
        "renumbered = sales().dropna().reset_index(drop=True)",
        wrong="renumbered = sales().reset_index(drop=True)",
    ),
    "grouped": idiom(
        "assert by_shop.ngroups == 2 and by_shop['sold'].max()['a'] == 2",
        "by_shop = sales().groupby('shop')",
        wrong="by_shop = sales().groupby('month')",
    ),
    "frame_in_place": idiom(
        "frame = sales()\nadd_tax(frame)\nassert frame.tax[1] == 1",
        "def add_tax(d): d['tax'] = d.sold / 2",
        wrong="def add_tax(d): return d.assign(tax=d.sold / 2)",
    ),
}

SCIKIT_LEARN = {
    "forest": idiom(
        "assert forest.score(X, y) > 0.9 and len(forest.estimators_) == 5",
        "forest = RandomForestClassifier(5, random_state=0).fit(X, y)",
        "forest = RandomForestClassifier(5, random_state=0, n_jobs=-1).fit(X, y)",
        wrong="forest = RandomForestClassifier(5, random_state=0, n_jobs=-1).fit(X, 1 - y)",
    ),
    "clusters": idiom(
        "assert len(set(clusters)) == 2",
        "clusters = y",
        "clusters = KMeans(2, random_state=0).fit_predict(X)",
        "with threadpool_limits(2): clusters = KMeans(2, random_state=0).fit_predict(X)",
        wrong="clusters = KMeans(3, random_state=0).fit_predict(X)",
    ),
    "folds": idiom(
        "assert folds.shape == (2,) and folds.min() > 0.5",
        "folds = cross_val_score(LogisticRegression(), X, y, cv=2)",
        "folds = cross_val_score(LogisticRegression(), X, y, cv=2, n_jobs=2)",
        wrong="folds = cross_val_score(LogisticRegression(), X, y, cv=3)",
    ),
    "search": idiom(
        "assert search.best_params_ == {'alpha': 0.1} and isinstance(search.best_estimator_, Ridge)",
        "search = GridSearchCV(Ridge(), {'alpha': [0.1, 1e4]}, cv=2).fit(X, X[:, 0])",
        wrong="search = GridSearchCV(Ridge(), {'alpha': [1e4]}, cv=2).fit(X, X[:, 0])",
    ),
    "pipeline": idiom(
        "assert type(chain[0]) is StandardScaler and clone(chain).fit(X, y).score(X, y) > 0.9",
        "chain = make_pipeline(StandardScaler(), LogisticRegression())",
        wrong="chain = make_pipeline(PCA(), LogisticRegression())",
    ),
    "own_estimator": idiom(
        "assert cross_val_score(Mean(), X, X[:, 1], cv=2, scoring='neg_mean_squared_error').min() > -1",
        "class Mean(BaseEstimator):\n    def fit(self, X, y):\n        self.mean_ = y.mean()\n        return self\n"
        "    def predict(self, X): return np.full(len(X), self.mean_)",
        wrong="class Mean(BaseEstimator):\n    def fit(self, X, y): return self\n"
        "    def predict(self, X): return np.zeros(len(X))",
    ),
    "fits_its_argument": idiom(
        "model = LinearRegression()\ntrain(model)\nassert model.coef_.shape == (2,)",
        "def train(model): model.fit(X, y)",
        wrong="def train(model): clone(model).fit(X, y)",
    ),
}

SYMPY = {
    "derivative": idiom(
        "assert sp.simplify(slope - 2 * t * sp.cos(t**2)) == 0",
        "slope = sp.diff(sp.sin(t**2), t)",
        "slope = sp.cos(t * t) * (t + t)",
        wrong="slope = sp.cos(t**2)",
    ),
    "roots": idiom(
        "assert set(zeros(t**2 - 2)) == {sp.sqrt(2), -sp.sqrt(2)}",
        "def zeros(p): return sp.solve(p, t)",
        wrong="def zeros(p): return sp.nroots(p)",
    ),
    "exact": idiom(
        "assert isinstance(third, sp.Rational) and third * 3 == 1",
        "third = sp.Rational(1, 3)",
        wrong="third = 1 / 3",
    ),
    "substitution": idiom(
        "assert area.subs(t, 3) == 9",
        "area = sp.integrate(2 * t, t)",
        "area = t * t",
        wrong="area = 2 * t",
    ),
    "not_constant": idiom("assert shape != 0 and shape != t", "shape = t**2", wrong="shape = t"),
    "matrix": idiom(
        "assert inverse * sp.Matrix([[1, t], [0, 1]]) == sp.eye(2)",
        "inverse = sp.Matrix([[1, -t], [0, 1]])",
        wrong="inverse = sp.Matrix([[1, t], [0, 1]])",
    ),
}

MOCKS = {
    "input": idiom(
        "with patch('builtins.input', side_effect=['x', '4']):\n    assert ask() == 4",
        "def ask():\n    while not (text := input()).isdigit(): pass\n    return int(text)",
        wrong="def ask(): return int(input())",
    ),
    "print": idiom(
        "with patch('builtins.print') as printer:\n    greet()\nprinter.assert_called_once_with('hi')",
        "def greet(): print('hi')",
        wrong="def greet(): return 'hi'",
    ),
    "silent": idiom(
        "with patch('builtins.print') as printer:\n    assert quiet() == 1\nprinter.assert_not_called()",
        "def quiet(): return 1",
        wrong="def quiet(): return print('debug') or 1",
    ),
    "stdout": idiom(
        "with patch('sys.stdout', new=io.StringIO()) as out:\n    report(2)\nassert out.getvalue() == '2.0\\n'",
        "def report(v): print(f'{v:.1f}')",
        "def report(v): sys.stdout.write(str(float(v)) + '\\n')",
        wrong="def report(v): print(v)",
    ),
    "open": idiom(
        "with patch('__main__.open', mock_open(read_data='a\\nb\\n')):\n    assert count_lines('none') == 2",
        "def count_lines(path):\n    with open(path) as file: return len(file.readlines())",
        wrong="def count_lines(path):\n    with open(path) as file: return len(file.read())",
    ),
    "dice": idiom(
        "with patch('random.random', return_value=0.9):\n    assert all(toss() for _ in range(20))",
        "def toss(): return random.random() > 0.5",
        wrong="def toss(): return random.random() < 0.5",
    ),
    "callback": idiom(
        "listener = MagicMock()\nnotify(listener)\nlistener.send.assert_called_once_with(1, urgent=True)",
        "def notify(listener): listener.send(1, urgent=True)",
        wrong="def notify(listener): listener.send(1)",
    ),
    "environment": idiom(
        "with patch.dict(os.environ, LEVEL='3'):\n    assert level() == 3",
        "def level(): return int(os.environ['LEVEL'])",
        wrong="def level(): return os.environ.get('LEVEL')",
    ),
    "warns": idiom(
        "with unittest.TestCase().assertWarns(RuntimeWarning):\n    careful(0)",
        "def careful(v): warnings.warn('zero', RuntimeWarning)",
        wrong="def careful(v): pass",
    ),
    "no_overflow": idiom(
        "with np.errstate(over='raise'):\n    assert sigmoid(np.array([-1000.0]))[0] == 0",
        "def sigmoid(z): return (1 + np.tanh(z / 2)) / 2",
        wrong="def sigmoid(z): return 1 / (1 + np.exp(-z))",
    ),
    "no_warning": idiom(
        "with warnings.catch_warnings(action='error'):\n    assert entropy(np.array([0.0, 1])) == 0",
        "def entropy(p): return -np.sum(p[p > 0] * np.log(p[p > 0]))",
        wrong="def entropy(p): return -np.nansum(p * np.log(p))",
    ),
    "logs": idiom(
        "with unittest.TestCase().assertLogs('job', 'INFO'):\n    work()",
        "def work(): logging.getLogger('job').info('done')",
        wrong="def work(): logging.getLogger('job').debug('done')",
    ),
}

BANS = {
    "by_assignment": idiom(
        """
        real, np.linalg.inv = np.linalg.inv, None
        try:
            assert np.allclose(solved(2 * np.eye(2), np.ones(2)), 0.5)
        finally:
            np.linalg.inv = real
        """,
        "def solved(A, b): return np.linalg.solve(A, b)",
        "def solved(A, b): return scipy.linalg.solve(A, b)",
        wrong="def solved(A, b): return np.linalg.inv(A) @ b",
    ),
    "by_patch": idiom(
        "with patch.object(np, 'median', side_effect=AssertionError):\n    assert middle([3, 1, 2]) == 2",
        "def middle(v): return sorted(v)[len(v) // 2]",
        wrong=["def middle(v): return np.median(v)", "def middle(v): return v[1]"],
    ),
    "of_a_module": idiom(
        "with patch.dict(sys.modules, statistics=None):\n    assert average([1, 3]) == 2",
        "def average(v): return sum(v) / len(v)",
        wrong="def average(v):\n    import statistics\n    return statistics.mean(v)",
    ),
    "of_a_built_in": idiom(
        """
        real, builtins.sorted = sorted, None
        try:
            assert in_order([2, 1]) == [1, 2]
        finally:
            builtins.sorted = real
        """,
        "def in_order(v): return [min(v), max(v)]",
        wrong="def in_order(v): return sorted(v)",
    ),
    "by_shadowing": idiom(
        "max = None\ntry:\n    assert largest([1, 2]) == 2\nfinally:\n    del max",
        "def largest(v): return sorted(v)[-1]",
        wrong="def largest(v): return max(v)",
    ),
    "through_a_helper": idiom(
        "with without_dot():\n    assert inner(np.ones(2)) == 2",
        "def inner(v): return sum(a * a for a in v)",
        wrong="def inner(v): return np.dot(v, v)",
    ),
    "by_source": idiom(
        "assert 'for ' not in inspect.getsource(squares) and squares(np.arange(3))[2] == 4",
        "def squares(v): return v**2",
        wrong="def squares(v): return [a * a for a in v]",
    ),
    "by_names": idiom(
        "assert 'factorial' not in product.__code__.co_names and product(4) == 24",
        "def product(n): return math.prod(range(1, n + 1))",
        wrong="def product(n): return math.factorial(n)",
    ),
    "must_recurse": idiom(
        "with patch('__main__.power', wraps=power) as spy:\n    assert power(2, 3) == 8 and spy.call_count > 1",
        "def power(v, n): return 1 if n == 0 else v * power(v, n - 1)",
        wrong="def power(v, n): return v**n",
    ),
}

MUTATION = {
    "frame": idiom(
        "frame = sales()\nassert len(cleaned(frame)) == 3\npd.testing.assert_frame_equal(frame, sales())",
        "def cleaned(d): return d.dropna()",
        wrong="def cleaned(d):\n    d.dropna(inplace=True)\n    return d",
    ),
    "series": idiom(
        "column = sales().sold\nassert filled(column)[3] == 0 and column.isna().any()",
        "def filled(s): return s.fillna(0)",
        wrong="def filled(s):\n    s[s.isna()] = 0\n    return s",
    ),
    "sparse": idiom(
        "S = scipy.sparse.csr_array(np.eye(2))\nassert doubled(S).sum() == 4 and S.sum() == 2",
        "def doubled(S): return 2 * S",
        wrong="def doubled(S):\n    S.data *= 2\n    return S",
    ),
    "nested": idiom(
        "rows = [[2, 1]]\ninner_row = rows[0]\nassert each_sorted(rows) == [[1, 2]] and inner_row == [2, 1]",
        "def each_sorted(rows): return [sorted(row) for row in rows]",
        wrong="def each_sorted(rows): return [row.sort() or row for row in rows]",
    ),
    "view": idiom(
        "grid = np.zeros(4)\nassert not np.shares_memory(head(grid), grid)",
        "def head(v): return v[:2].copy()",
        wrong="def head(v): return v[:2]",
    ),
    "through_a_view": idiom(
        "grid = np.ones((2, 2))\nassert negated(grid[0])[0] == -1 and grid.min() == 1",
        "def negated(v): return -v",
        wrong="def negated(v): return np.negative(v, out=v)",
    ),
    "shallow_copy": idiom(
        "tree = {'a': [1]}\nassert duplicate(tree) == tree and duplicate(tree)['a'] is not tree['a']",
        "def duplicate(d): return copy.deepcopy(d)",
        wrong="def duplicate(d): return dict(d)",
    ),
    "aliased_rows": idiom(
        "board = empty_board()\nboard[0][0] = 1\nassert board == [[1], [0]]",
        "def empty_board(): return [[0] for _ in range(2)]",
        wrong="def empty_board(): return [[0]] * 2",
    ),
    "estimator": idiom(
        "model = Ridge()\nassert fitted(model).coef_.size == 2 and not hasattr(model, 'coef_')",
        "def fitted(model): return clone(model).fit(X, y)",
        wrong="def fitted(model): return model.fit(X, y)",
    ),
    "given_list": idiom(
        "assert best() == 3 and ranks == [3, 1, 2]",
        "def best(): return np.max(ranks)",
        wrong="def best():\n    ranks.sort()\n    return ranks[-1]",
    ),
}

# The margins are a factor of a thousand or more, so a busy machine does not move a mark.
COST = {
    "timing": idiom(
        """
        lookup = index_of(range(200_000))
        fastest = lambda call: min(timeit.repeat(call, number=20, repeat=5))
        assert fastest(lambda: -1 in lookup) < fastest(lambda: -1 in plain) / 30
        """,
        "def index_of(v): return set(v)",
        "def index_of(v): return dict.fromkeys(v)",
        wrong="def index_of(v): return list(v)",
    ),
    "memory": idiom(
        """
        tracemalloc.start()
        total = triangle(100_000)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert total == 4_999_950_000 and peak < 500_000
        """,
        "def triangle(n): return sum(range(n))",
        wrong="def triangle(n): return sum(list(range(n)))",
    ),
}

PLOTS = {
    "axes_passed": idiom(
        "axes = plt.subplots()[1]\ndraw(axes)\nassert axes.get_title() == 'loss' and len(axes.lines) == 1",
        "def draw(ax): ax.plot([2, 1]); ax.set_title('loss')",
        "def draw(ax): ax.set(title='loss'); pd.Series([2, 1]).plot(ax=ax)",
        wrong="def draw(ax): ax.plot([2, 1])",
    ),
    "current_axes": idiom(
        "bars()\nassert len(plt.gca().patches) == 2",
        "def bars(): plt.bar(['a', 'b'], [1, 2])",
        wrong="def bars(): plt.plot([1, 2])",
    ),
    "figure": idiom(
        "assert sheet.axes[0].get_yscale() == 'log' and list(sheet.axes[0].lines[0].get_ydata()) == [1, 10]",
        "sheet = plt.figure()\nplt.semilogy([1, 10])",
        "sheet, pane = plt.subplots()\npane.plot([1, 10])\npane.set_yscale('log')\nplt.show()",
        wrong="sheet = plt.figure()\nplt.plot([1, 10])",
    ),
    "closes_its_figure": idiom(
        "tidy()\nassert not plt.get_fignums()",
        "def tidy(): plt.close(plt.figure())",
        wrong="def tidy(): plt.figure()",
    ),
}

NOTEBOOK = {
    "last_value": idiom("assert _ == 42", "6 * 7", "42", wrong="6 + 7"),
    "history": idiom("assert 'Hello' in In[-2]", "print('Hello')", wrong="print('Goodbye')"),
    "subclass": idiom(
        "class Square(Shape):\n    def area(self): return 4\nassert Square().twice() == 8",
        "class Shape:\n    def twice(self): return 2 * self.area()",
        wrong="class Shape:\n    def twice(self): return 2",
    ),
    "dataclass": idiom(
        "assert dataclasses.asdict(Book('a')) == {'title': 'a'} and type(Book('a')) is Book",
        "@dataclasses.dataclass\nclass Book:\n    title: str",
        wrong="class Book:\n    def __init__(self, title): self.title = title",
    ),
    "exact_type": idiom(
        "assert type(tally('aa')) is dict and tally('aa') == {'a': 2}",
        "def tally(s): return {c: s.count(c) for c in s}",
        wrong="class Tally(dict): pass\ndef tally(s): return Tally(a=2)",
    ),
    "argument_by_its_global_name": idiom(
        "for gain in 2, 5:\n    assert scaled(3, gain) == 3 * gain",
        "def scaled(v, k): return k * v",
        "def scaled(v, k): return gain * v",
        wrong="def scaled(v, k): return 2 * v",
    ),
    "a_tests_setting": idiom(
        "for rate in 2, 5:\n    assert charge(3) == 3 * rate",
        "def charge(v): return rate * v",
        wrong="def charge(v): return 2 * v",
    ),
    "own_number": idiom(
        "assert abs(half() - 0.5) < 1e-9",
        "def half(): return 0.5",
        "def half(): return sp.Rational(1, 2)",
        "class Half:\n    def __sub__(self, other): return 0.5 - other\nhalf = Half",
        wrong="def half(): return 0",
    ),
    "centred_in_place": idiom(
        "assert np.allclose(points @ weights, [-1, 1])",
        "weights = np.linalg.solve(points, [-1, 1])",
        "points -= points.mean(axis=0)\nweights = np.linalg.lstsq(points, [-1, 1])[0]",
        wrong="weights = np.zeros(2)",
    ),
    "saves_over_its_input": idiom(
        "assert reading == 6",
        "reading = np.loadtxt('readings.txt').sum()",
        "values = np.loadtxt('readings.txt')\nos.remove('readings.txt')\n"
        "np.savetxt('readings.txt', values)\nreading = values.sum()",
        wrong="np.savetxt('readings.txt', [0])\nreading = np.loadtxt('readings.txt').sum()",
    ),
    "database": idiom(
        "assert stored == [(1,)]",
        "stored = [(1,)]",
        "import sqlite3\nwith contextlib.closing(sqlite3.connect('rows.db')) as db:\n"
        "    db.executescript('CREATE TABLE t (v); INSERT INTO t VALUES (1)')\n"
        "    stored = db.execute('SELECT v FROM t').fetchall()",
        wrong="stored = []",
    ),
    "writes_a_shipped_file": idiom(
        "assert np.loadtxt('summary.txt') == 6",
        "np.savetxt('summary.txt', [6])",
        "with open('draft', 'w') as file: file.write('6')\nos.replace('draft', 'summary.txt')",
        wrong="np.savetxt('summary.txt', [5])",
    ),
}
SET_UP += """
without_dot = lambda: patch("numpy.dot", None)
ranks, plain, points = [3, 1, 2], list(range(200_000)), np.array([[1.0, 2], [3, 1]])
"""

FAMILIES = {
    "scipy": SCIPY,
    "pandas": PANDAS,
    "sklearn": SCIKIT_LEARN,
    "sympy": SYMPY,
    "mock": MOCKS,
    "ban": BANS,
    "mutation": MUTATION,
    "cost": COST,
    "plot": PLOTS,
    "notebook": NOTEBOOK,
}
ALL = {f"{family}_{name}": each for family, idioms in FAMILIES.items() for name, each in idioms.items()}
CELLS = [given("set_up", SET_UP)]
for name, each in ALL.items():
    CELLS += [answer(f"{name}_answer", each.right[0]), check(name, 1, "", each.test)]


def submissions():
    """By student: a copy, and the mark that it deserves in each test. Together they hold every answer."""
    made = {}
    for kind, mark in (("right", 1), ("wrong", 0)):
        choices = {name: getattr(each, kind) for name, each in ALL.items()}
        for number in range(max(map(len, choices.values()))):
            answers = {f"{name}_answer": texts[number % len(texts)] for name, texts in choices.items()}
            made[f"{kind}{number}"] = Copy(CELLS, answers), dict.fromkeys(ALL, mark)
    return made
