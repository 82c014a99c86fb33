// In float: a variance taken as a difference of squares, and a constant that lacks its f.
#define FLOAT
#include "real.cuh"
constexpr int COLUMNS = 128, ROWS = 500;
__global__ void calibrate(float *reading) {
    float v = reading[TID];
    v = v + 0.01f * sinf(v);
    reading[TID] = v * 1.001; // STRAY
}
__global__ void spread(float *variance, const float *reading) {
    float sum = 0, squares = 0;
    for (int row = 0; row < ROWS; row++) {
        float v = reading[row * COLUMNS + TID];
        sum += v;
        squares += v * v;
    }
    float mean = sum / ROWS;
    float mean_square = squares / ROWS;
    variance[TID] = mean_square - mean * mean; // CANCELS
}
int main() {
    float *reading = random_array(COLUMNS * ROWS, 99, 101), *variance = random_array(COLUMNS, 0, 0);
    calibrate<<<ROWS, COLUMNS>>>(reading);
    spread<<<1, COLUMNS>>>(variance, reading);
    save(variance, COLUMNS);
}
