/* A program linked to cuDNN 9, cuBLAS and cuSPARSE. It calls what needs no GPU. */

int cudnnGraphVersionCheck(void);
int cudnnOpsVersionCheck(void);
int cudnnCnnVersionCheck(void);
int cudnnAdvVersionCheck(void);
int cublasGetProperty(int type, int *value);
int cusparseGetProperty(int type, int *value);

int main(void)
{
    int major = 0;
    return cudnnGraphVersionCheck() || cudnnOpsVersionCheck() || cudnnCnnVersionCheck() ||
           cudnnAdvVersionCheck() || cublasGetProperty(0, &major) || cusparseGetProperty(0, &major);
}
