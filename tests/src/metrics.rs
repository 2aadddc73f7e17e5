//! Reading a service's metrics.

use crate::http;

/// One scrape, in Prometheus's text format.
#[derive(Clone, Debug)]
pub struct Metrics(pub String);

impl Metrics {
    /// Scrapes `url`.
    #[track_caller]
    pub fn fetch(url: &str) -> Self {
        let response = http::get(url).unwrap_or_else(|error| panic!("cannot get {url}: {error}"));
        assert_eq!(response.status, 200, "{url}: {}", response.body);
        Self(response.body)
    }

    /// The sum of the series called `name` that have all of `labels`: 0 if there are none.
    pub fn sum(&self, name: &str, labels: &[(&str, &str)]) -> f64 {
        let has = |series: &str, (label, value): &(&str, &str)| {
            ['{', ','].iter().any(|before| series.contains(&format!("{before}{label}=\"{value}\"")))
        };
        let samples = self.0.lines().filter_map(|line| line.strip_prefix(name)?.rsplit_once(' '));
        samples
            .filter(|(series, _)| series.is_empty() || series.starts_with('{'))
            .filter(|(series, _)| labels.iter().all(|label| has(series, label)))
            .fold(0.0, |sum, (_, value)| sum + value.parse::<f64>().expect("a sample is a number"))
    }
}
