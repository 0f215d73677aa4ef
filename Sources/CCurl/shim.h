// Swift cannot call variadic C functions, so each type of argument has a wrapper.
#include <curl/curl.h>

static inline CURLcode pacer_curl_set_number(CURL *curl, CURLoption option, long value) {
  return curl_easy_setopt(curl, option, value);
}

static inline CURLcode pacer_curl_set_pointer(CURL *curl, CURLoption option, const void *value) {
  return curl_easy_setopt(curl, option, value);
}

// The read, write and header callbacks share one signature.
static inline CURLcode pacer_curl_set_stream(CURL *curl, CURLoption option,
                                             curl_write_callback callback) {
  return curl_easy_setopt(curl, option, callback);
}

static inline CURLcode pacer_curl_set_opener(CURL *curl, curl_opensocket_callback callback) {
  return curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, callback);
}

static inline long pacer_curl_response_code(CURL *curl) {
  long code = 0;
  return curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code) == CURLE_OK ? code : 0;
}

static inline long pacer_curl_retry_after(CURL *curl) {
  curl_off_t seconds = 0;
  return curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds) == CURLE_OK ? seconds : 0;
}

static inline long pacer_curl_bytes_requested(CURL *curl) {
  long bytes = 0;
  return curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &bytes) == CURLE_OK ? bytes : 0;
}
