__device__ float wave(float angle) {
    return sinf(angle) / 3;
}
