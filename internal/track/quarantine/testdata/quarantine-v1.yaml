# Flaky tests whose known failures do not fail the build. They keep running.
version: 1
entries:
  # A comment by hand.
  - test: shop.CartTest#expires
    module: carts
    cases:
      - '[1]'
    file: carts/src/test/java/shop/CartTest.java
    category: TIMING
    owner: '@handle'
    deadline: "2027-01-31"
    added: "2027-01-04"
    reason: see SHOP-142
    evidence: '[1] failed 3 of 40 runs on code that also passed'
    signatures:
      - 'java.util.concurrent.TimeoutException: no reply in <duration> in shop.CartTest.expires'
