"""`streamlit run app.py` serves DMViz."""

import streamlit as st

from dm_viz.web.server import lifespan, routes
from dm_viz.web.shell import main

app = st.App(main, routes=routes(), lifespan=lifespan)
