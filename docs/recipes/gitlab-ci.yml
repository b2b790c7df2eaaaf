skillguard:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - pip install "skillguard-gate[stats] @ git+https://github.com/OWNER/skillguard@REV"
  script:
    # Status 1 is a NO-GO: the last line gives it again, once the reports are written.
    - skillguard check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format json --output skillguard.json || [ $? -eq 1 ]
    - skillguard merge skillguard.json --format junit --output skillguard.xml || [ $? -eq 1 ]
    - skillguard merge skillguard.json --format html --output skillguard.html || [ $? -eq 1 ]
    - skillguard merge skillguard.json
  artifacts:
    when: always
    expose_as: skillguard report
    paths: [skillguard.html]
    reports:
      junit: skillguard.xml
