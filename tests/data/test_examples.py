import re

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from dm_viz.data import examples
from dm_viz.data.generated import SHAPES
from dm_viz.paths import ASSETS
from tests import books

GENERATED = [name for name in examples.names() if examples.is_generated(name)]
STORED = [name for name in examples.names() if name not in GENERATED]
CHINESE = re.compile("[一-鿿]")
SYMBOL = re.compile(r"-?\d+|[A-Za-z]\d*")


def cells(column):
    if column.levels is None:
        return column.values.tolist()
    return [None if np.isnan(value) else column.levels[int(value)] for value in column.values]


def contents(data):
    match data.kind:
        case "table":
            return [cells(column) for column in data.columns]
        case "baskets":
            return [[data.items[item] for item in basket] for basket in data.baskets]
        case "graph":
            return [[data.names[end] for end in link] for link in data.links]
    return data.matrix.tolist()


def terms(data):
    if data.kind == "table":
        return {term for column in data.columns for term in (column.name, *(column.levels or ()))}
    return set(data.items) if data.kind == "baskets" else set()


def sample(name, **settings):
    *features, target = examples.load(name, "en", **settings).columns
    return np.column_stack([column.values for column in features]), target.values


def agreement(model, name):
    points, classes = sample(name)
    return adjusted_rand_score(classes, model.fit_predict(points))


def confidence_and_lift(name, left, right):
    baskets = contents(examples.load(name, "en"))
    confidence = np.mean([right in basket for basket in baskets if left in basket])
    return confidence, confidence / np.mean([right in basket for basket in baskets])


def test_every_stored_file_is_an_example_and_is_credited():
    assert sorted(path.stem for path in examples.FOLDER.glob("*.csv")) == STORED
    credited = re.findall("`(.+?)`", (ASSETS / "README.md").read_text(encoding="utf-8"))
    assert set(STORED) <= set(credited)


@pytest.mark.parametrize("name", ["nothing", "../../pyproject", ""])
def test_an_unknown_name_is_refused(name):
    with pytest.raises(KeyError):
        examples.load(name, "en")


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", examples.names())
def test_every_word_is_in_the_readers_language(name, lang):
    data = examples.load(name, lang)
    words = [data.shown(term) for term in terms(data) if not SYMBOL.fullmatch(term)]
    for text in (examples.title(name, lang), examples.credit(name, lang), *words):
        assert text
        assert bool(CHINESE.search(text)) == (lang == "zh"), text
    assert data.kind == examples.kind(name)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_titles_tell_the_examples_apart(lang):
    assert len({examples.title(name, lang) for name in examples.names()}) == len(examples.names())


@pytest.mark.parametrize("name", STORED)
def test_a_stored_example_holds_what_pandas_reads(name):
    data, frame = examples.load(name, "zh"), books.table(name)
    if data.kind == "graph":
        assert contents(data) == frame.to_numpy().tolist()
        assert len(np.unique(data.places, axis=0)) == len(data.names)
        assert 0 <= data.places.min() <= data.places.max() <= 1
        return
    assert list(data.names) == list(frame.index)
    if data.kind == "baskets":
        assert contents(data) == [sorted(items.split()) for items in frame["items"]]
    elif data.kind == "distances":
        assert contents(data) == frame.to_numpy().tolist()
    else:
        assert [column.name for column in data.columns] == list(frame)
        assert data.target in (None, frame.columns[-1])
        for column in data.columns:
            read = frame[column.name]
            if column.levels:  # pandas turns FALSE into False
                assert [str(cell).lower() for cell in cells(column)] == [
                    "none" if pd.isna(cell) else str(cell).lower() for cell in read
                ]
            else:
                assert cells(column) == read.tolist()


def test_iris_matches_scikit_learn():
    points, classes = sample("iris")
    assert np.array_equal(points, load_iris().data)
    assert np.array_equal(classes, load_iris().target)


def test_the_market_has_a_confident_rule_that_misleads_and_one_that_does_not():
    assert confidence_and_lift("market", "tea", "coffee") == pytest.approx((6 / 8, 15 / 17))
    assert confidence_and_lift("market", "butter", "bread") == pytest.approx((1, 2))


@pytest.mark.parametrize(("n", "noise"), [(1, 0), (1, 1), (2, 1), (3, 0), (7, 0.3), (5000, 1)])
@pytest.mark.parametrize("name", GENERATED)
def test_generated_data_is_well_formed_at_any_size(name, n, noise):
    data = examples.load(name, "en", n, noise)
    assert data.names == tuple(str(row + 1) for row in range(n))
    if data.kind == "table":
        points, classes = sample(name, n=n, noise=noise)
        assert len(points) == n
        assert np.array_equal(points, points.round(2))
        assert set(classes) == set(range(len(data.columns[-1].levels)))
        assert data.target == "class"
    elif data.kind == "baskets":
        assert len(data.baskets) == n
        assert all(basket and list(basket) == sorted(set(basket)) for basket in data.baskets)
    else:
        assert data.links.shape == np.unique(data.links, axis=0).shape
        assert all(source != target for source, target in data.links)
        assert set(data.links.flat) == (set(range(n)) if n > 1 else set())


@pytest.mark.parametrize("name", GENERATED)
def test_seed_and_noise_decide_the_data_and_language_does_not(name):
    usual = contents(examples.load(name, "en"))
    assert contents(examples.load(name, "zh")) == usual
    assert contents(examples.load(name, "en", seed=1)) != usual
    assert (contents(examples.load(name, "en", noise=0.8)) == usual) == (name == "square")


@pytest.mark.parametrize("name", SHAPES)
def test_points_lie_from_about_0_to_10_and_move_smoothly_with_noise(name):
    (points, classes), (moved, same_classes) = sample(name), sample(name, noise=0.31)
    assert -1 < points.min() < points.max() < 11
    assert np.abs(moved - points).max() < 0.15
    assert np.array_equal(classes, same_classes)
    assert name == "square" or np.count_nonzero(np.diff(classes)) > 50


@pytest.mark.parametrize(("name", "k"), [("two-blobs", 2), ("blobs", 3), ("five-blobs", 5)])
def test_kmeans_finds_the_blobs(name, k):
    assert agreement(KMeans(k, n_init=5, random_state=0), name) > 0.95


@pytest.mark.parametrize(("name", "eps"), [("moons", 0.6), ("circles", 0.9), ("spiral", 0.8)])
def test_curved_clusters_need_density(name, eps):
    assert agreement(DBSCAN(eps, min_samples=4), name) > 0.95
    assert agreement(KMeans(2, random_state=0), name) < 0.4


def test_stretched_clusters_need_covariances():
    assert agreement(GaussianMixture(3, n_init=10, init_params="random_from_data", random_state=0), "stretched") > 0.95
    assert agreement(KMeans(3, random_state=0), "stretched") < 0.6


def test_the_bridge_defeats_single_linkage():
    assert agreement(AgglomerativeClustering(2, linkage="single"), "bridge") < 0.1
    assert agreement(AgglomerativeClustering(2, linkage="ward"), "bridge") > 0.8


def test_a_line_separates_the_diagonal_but_not_xor():
    assert cross_val_score(LogisticRegression(), *sample("diagonal")).mean() > 0.9
    assert cross_val_score(LogisticRegression(), *sample("xor")).mean() < 0.65
    assert cross_val_score(KNeighborsClassifier(), *sample("xor")).mean() > 0.9


def test_a_forest_finds_the_useless_columns():
    importance = RandomForestClassifier(30, random_state=0).fit(*sample("useless")).feature_importances_
    assert importance[:2].min() > 3 * importance[2:].max()


def test_planted_habits_lift_each_other():
    assert confidence_and_lift("baskets", "beer", "crisps")[1] > 2
    assert confidence_and_lift("baskets", "beer", "pasta")[1] < 1.2


def test_popular_pages_draw_more_links():
    most = [np.bincount(examples.load("web", "en", 2000, noise).links[:, 1]).max() for noise in (0, 1)]
    assert most[0] > 5 * most[1]
