# The sidecar, and the `hygm` command. Build it from the repository's root.
FROM python:3.12.11-slim-bookworm

# cpu, or a CUDA build such as cu130. A CUDA build brings its libraries, so the host needs only the driver.
ARG TORCH_BACKEND=cpu
# On a GPU, Triton compiles the launcher of our attention kernel.
RUN if [ "${TORCH_BACKEND}" != cpu ]; then \
  apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev && rm -r /var/lib/apt/lists/*; fi
COPY . /tmp/hygm
RUN pip install --no-cache-dir uv==0.13.15 \
  && uv pip install --system --no-cache --compile-bytecode --torch-backend="${TORCH_BACKEND}" '/tmp/hygm[sidecar,owl]' \
  && rm -r /tmp/hygm

RUN useradd --create-home --uid 1000 hygm && install -d -o hygm /home/hygm/.cache
USER hygm
WORKDIR /home/hygm
ENV HYGM_SIDECAR_HOST=0.0.0.0
EXPOSE 8642

# The first start downloads the model and the verifier into ~/.cache.
HEALTHCHECK --interval=5s --start-period=30m \
  CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8642/ready', timeout=3)"]

ENTRYPOINT ["hygm"]
CMD ["serve"]
