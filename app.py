"""`streamlit run app.py` serves DMViz."""

import streamlit as st

from dm_viz.web.server import routes
from dm_viz.web.shell import main
from dm_viz.web.upkeep import lifespan

app = st.App(main, routes=routes(), lifespan=lifespan)
