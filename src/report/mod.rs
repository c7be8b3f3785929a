//! Tables, findings, CSV files and charts.
