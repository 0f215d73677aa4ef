#include <crypt.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>
#include <openssl/sha.h>

// Swift cannot import a struct with arrays this large.
static inline int pacer_crypt_workspace_size(void) { return sizeof(struct crypt_data); }
