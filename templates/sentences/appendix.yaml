# The appendix and its glossary.
appendix.model.only: The model
appendix.model.declared: Declared model
appendix.model.recommended: Model that predicts
appendix.fit: Fit
appendix.df: "{{ model | whole }} and {{ residual | whole }}"
appendix.other_scale: The two models put the response on different scales, so their R², MSE and RMSE do not compare. AIC and BIC are in the response's own units.
appendix.other_rows: The two models use different rows, so their AIC and BIC do not compare.
appendix.estimates: "{{ model }}: coefficients and ANOVA"
appendix.coefficients: Coefficients
appendix.errors.classical: Standard errors are classical.
appendix.errors.robust: Standard errors are robust to unequal variance (HC3).
appendix.errors.hac: Standard errors are robust to unequal variance and autocorrelation (HAC).
appendix.errors.cluster: Standard errors are clustered.
appendix.redundant: "Left out as exact copies of earlier terms: {{ terms | listed(20) }}{% if terms[20:] %} ({{ say('page.in_results') }}){% endif %}."
appendix.anova: Analysis of {{ "deviance" if deviance else "variance" }}, each term after those above it
appendix.provenance: Config, data and versions
appendix.keys: "The config's model keys, where they differ from the defaults:"
appendix.hash: "Hash of the data:"
appendix.versions: "Versions:"
appendix.glossary: Glossary
appendix.for_effects: "Model of the effects: coefficients"
appendix.to_predict: "{{ caption }}. This model was chosen to predict, so it does not bear on the effects"
appendix.fillings: They pool {{ count }} fillings of the blank cells, by Rubin's rules.
appendix.small_sample: They are corrected for few or uneven clusters (CR2).
appendix.family: For a chance or a count, R² is the share of deviance explained, and coefficients are on the scale of the log-odds or the logarithm.
appendix.absorbed: Where levels are absorbed, R² is that within them.

glossary.response.name: Response and predictor.
glossary.response.meaning: The response is what the model explains. Predictors are what it explains it with.
glossary.least_squares.name: Least squares.
glossary.least_squares.meaning: "The usual way to fit a line: choose the one that makes the sum of the squared misses smallest."
glossary.residual.name: Error and residual.
glossary.residual.meaning: Strictly, an error is a row's distance from the true line, which nobody can see, and a residual is its distance from the fitted line. Residuals stand in for the errors in every check and chart.
glossary.beta.name: Beta (coefficient).
glossary.beta.meaning: The change in the response that goes with one more unit of a term, the others held equal. A standardised beta counts both in standard deviations. In finance, beta is the slope of a share's returns on the market's.
glossary.range.name: Likely range.
glossary.range.meaning: "For an effect, a confidence interval: the values that the data cannot rule out. For a prediction, a prediction interval: where a single new value should fall."
glossary.p.name: p-value.
glossary.p.meaning: How often chance alone would give a result at least this strong if there were nothing to find. It says nothing about size or importance.
glossary.r2.name: R².
glossary.r2.meaning: The share of the response's variation that the model accounts for. A high R² does not make a model right. Adjusted R² charges for each extra term.
glossary.misses.name: MAE, RMSE and interval score.
glossary.misses.meaning: MAE is the average size of a miss, and RMSE is an average that gives large misses more weight. The interval score is a range's width plus a penalty for each value outside it. For all three, lower is better.
glossary.aic.name: AIC and BIC.
glossary.aic.meaning: Scores that weigh fit against complexity. On the same rows, lower is better.
glossary.leverage.name: Leverage and influence.
glossary.leverage.meaning: A row has leverage when its predictors are unusual, and influence when leaving it out moves the fit. Cook's distance measures influence.
glossary.to_the_mean.name: Regression to the mean.
glossary.to_the_mean.meaning: An extreme value is partly luck, so the next one tends to be nearer the average, even when nothing has changed.
glossary.deviance.name: Deviance and AUC.
glossary.deviance.meaning: Deviance is to a chance or a count what the squared miss is to a plain number, and lower is better. AUC is how often a case that happened was given a higher chance than one that did not.
