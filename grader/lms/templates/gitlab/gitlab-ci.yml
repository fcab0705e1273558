# Checks your work on the public cases only. Your grade comes from hidden cases, run by staff.
self-check (public cases only):
  image: python:{{ python }}-slim
  timeout: 30 minutes
{% if requirements %}
  before_script:
    - python -I -m pip install {{ requirements | shell }}
{% endif %}
  script:
    - python -I .search-grader/{{ archive }} self-check
  artifacts:
    when: always
    expire_in: 2 weeks
    paths:
      - self-check/feedback.html
    reports:
      junit: self-check/junit.xml
