"""`start()` from covey.js. test_same_answers.py holds its results to CPython's."""

import numpy as np
import pytest

DATA = np.random.default_rng(0).normal(size=(200, 3))


@pytest.fixture(scope="module")
def page(open_shared_page):
    page = open_shared_page("blank.html", ready=False, worker=True)
    page.evaluate("async () => { window.engine = await (await import('./covey.js')).start() }")
    return page


def ask(page, method, /, **request):
    script = """async ([method, request]) => {
        const answer = await engine[method]({ ...request, data: Float64Array.from(request.data) });
        const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);
        return JSON.parse(JSON.stringify(answer, plain));
    }"""
    return page.evaluate(script, [method, {"data": DATA.ravel().tolist(), "columns": 3, **request}])


def test_the_worker_is_pyscripts(page):
    assert page.workers[0].evaluate("Symbol.for('polyscript.js_modules') in globalThis")


def test_kmeans_runs_plain_lloyd_from_given_centroids(page):
    fit = ask(page, "kmeans", data=[0, 2, 10, 12], columns=1, k=2, init=[0, 2], maxSteps=1)
    assert (fit["centroids"], fit["labels"], fit["inertia"]) == ([0, 8], [0, 0, 1, 1], 24)
    assert not fit["converged"]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"columns": 7}, "do not fill rows of 7"),
        ({"columns": 0}, "whole number"),
        ({"metric": "manhattan"}, "Euclidean"),
    ],
)
def test_bad_input_rejects_with_its_cause(page, request_, message):
    with pytest.raises(Exception, match=f"(?s)EngineError.*{message}"):
        ask(page, "linkage", **request_)


def test_long_work_reports_progress_and_can_be_cancelled_without_a_restart(page):
    worker = page.workers[0]
    outcome = page.evaluate("""async () => {
        const data = Float64Array.from({ length: 12000 * 60 }, Math.random);
        const stop = new AbortController();
        let reports = 0;
        const onProgress = () => ++reports === 3 && stop.abort();
        const options = { signal: stop.signal, onProgress };
        const error = await engine.linkage({ data, columns: 60 }, options).catch((error) => error.name);
        return [error, [...(await engine.linkage({ data: [0, 1], columns: 1 }))]];
    }""")
    assert outcome == ["AbortError", [0, 1, 1, 2]]
    assert page.workers == [worker]
