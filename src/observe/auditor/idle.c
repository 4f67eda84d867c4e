/* The auditor for 32-bit children, whose loader would complain of a 64-bit one. CUDA has no 32-bit
 * libraries, so it records nothing. */
unsigned la_version(unsigned version);

unsigned la_version(unsigned version)
{
    return version;
}
