"""The page that most people would write: a cached run, and a Next button that reruns the script."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dm_core.clustering.kmeans import kmeans
from dm_viz.data import examples
from dm_viz.data.kinds import Table


@st.cache_data
def run(n: int, seed: int, k: int) -> tuple[np.ndarray, list[np.ndarray]]:
    table = examples.load("blobs", "en", n, seed=seed)
    assert isinstance(table, Table)
    points = np.column_stack([column.values for column in table.columns[:2]])
    return points, [vars(step)["state"].labels for step in kmeans(points, points[:k])]


k = st.slider("k", 1, 30, 3)
points, steps = run(int(st.query_params["n"]), int(st.query_params["seed"]), k)
st.session_state["step"] = st.session_state.get("step", 0) + st.button("Next")
labels = steps[st.session_state["step"] % len(steps)]
figure = go.Figure(go.Scatter(x=points[:, 0], y=points[:, 1], mode="markers", marker={"color": labels}))
figure.update_layout(title=f"k = {k}, step {st.session_state['step']}")
st.plotly_chart(figure, key="chart")
