version: 2
entries:
  - test: shop.CartTest#expires
    category: TIMING
    owner: '@handle'
    deadline: "2027-01-31"
    any_failure: true
