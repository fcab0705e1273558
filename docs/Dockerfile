FROM python:3.13-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2
COPY pyproject.toml README.md LICENSE /root/project/
COPY grader /root/project/grader
COPY reference /root/project/reference
COPY assignments /root/project/assignments
COPY submissions /root/project/submissions
# Without Landlock, only permissions keep the solvers from student code.
RUN pip install /root/project \
    && chmod 700 /root /usr/local/lib/python3.13/site-packages/grader \
        /usr/local/lib/python3.13/site-packages/reference
WORKDIR /root/private
ENTRYPOINT ["grader"]
