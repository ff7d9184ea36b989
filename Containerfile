# Runs `autograder grade` for a TA on a Mac or on Windows. docs/tas.md has the two commands.
FROM docker.io/library/debian:bookworm-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-venv \
    && rm -rf /var/lib/apt/lists/*

# The class folder has its own copy of each assignment, so the image needs only the code.
COPY pyproject.toml README.md /opt/course/
COPY course /opt/course/course
COPY autograder /opt/course/autograder

# Without Landlock, students' code runs as a spare user. That user must be able to read Python, so it is in /opt.
RUN chmod -R a+rX /opt/course \
    && python3 -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir --editable /opt/course \
    && /opt/venv/bin/python -c "import matplotlib.pyplot"

# Mount your folder here. No other user can pass through /root, whatever permissions the mount itself shows.
WORKDIR /root/work
ENTRYPOINT ["/opt/venv/bin/autograder"]
