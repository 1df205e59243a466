"""The dashboard. No other part of Navcore imports Streamlit."""
