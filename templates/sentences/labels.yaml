# Terms and models, in a reader's words.
label.intercept: Intercept
