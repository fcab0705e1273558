# Checks your work on the public cases only. Your grade comes from hidden cases, run by staff.
name: Self-check (public cases only)

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  self-check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "{{ python }}"
{% if requirements %}
      - name: Install the allowed packages
        run: python -I -m pip install {{ requirements | shell }}
{% endif %}
      - name: Check on the public cases
        run: python -I .github/search-grader/{{ archive }} "$RUNNER_TEMP/self-check"
{% raw %}
      - name: Keep the feedback page
        id: page
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          archive: false
          path: ${{ runner.temp }}/self-check/feedback.html
          retention-days: 14
      - name: Link to it from the summary
        if: ${{ !cancelled() && steps.page.outputs.artifact-url }}
        env:
          PAGE: ${{ steps.page.outputs.artifact-url }}
        run: echo "[Your feedback page, with its pictures]($PAGE)" >> "$GITHUB_STEP_SUMMARY"
{%- endraw %}

