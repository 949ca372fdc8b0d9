# The titles of tables' columns.
column.absorbed: Levels absorbed
column.actual: Actual
column.adj_r2: Adjusted R²
column.after: After
column.aic: AIC
column.alternative: Alternative
column.auc: AUC
column.before: Before
column.bic: BIC
column.case: Case
column.causes: Root causes
column.change: Change
column.check: Check
column.coefficients: Coefficients
column.column: Column
column.complete: On the {{ count | counted('complete row') }}
column.cooks: Cook's distance
column.correlation: Correlation
column.covariance: Covariance
column.declared: Declared
column.declared_model: Declared model
column.degrees: Degrees of freedom
column.description: What it is
column.deviance: Deviance per row
column.df: df
column.dfbetas: Largest DFBETAS
column.differs: Differs
column.done: What was done, or found
column.doubt: Main doubt
column.effects: Effects
column.error: Error
column.error_without: Error without it
column.estimate: Estimate
column.f: F
column.f_critical: Critical F at {{ level | percent(4) }}
column.f_p: p of F
column.filled: With filled values
column.fitted: Fitted
column.groups: Groups
column.high: "{{ confidence }} high"
column.inside: Inside range
column.interval_score: Interval score
column.leverage: Leverage
column.likely: Likely range
column.low: "{{ confidence }} low"
column.mae: Average miss (MAE)
column.max: Max
column.mean: Mean
column.mean_square: Mean square
column.measure: Measure
column.median: Median
column.min: Min
column.model: Model
column.mse: MSE
column.needed: Needed
column.note: Note
column.of_level: Recent level
column.of_predictors: Predictors
column.of_season: Season
column.of_trend: Trend
column.p: p
column.period: Period
column.prediction: Prediction
column.predictions: Predictions
column.predictor: Predictor
column.q: Q
column.q1: Q1
column.q3: Q3
column.r2: R²
column.r2_gain: R² gain
column.recommended: Recommended
column.remedy: Remedy
column.result: Result
column.rmse: RMSE
column.row: Row
column.row_number: Row number
column.rows: Rows
column.sd: SD
column.se: SE
column.source: Source
column.standardised: Standardised
column.statistic: Statistic
column.step: Step
column.studentised: Studentised residual
column.sum_of_squares: Sum of squares
column.t: t
column.term: Term
column.test: Test
column.theta: Theta
column.total_deviance: Deviance
column.why: Why
column.why_lost: Why it lost
column.width: Width of range
column.with: With {{ them }}
column.without: Without {{ them }}
