#define BOOST_TEST_MODULE horolog
#include <boost/test/unit_test.hpp>
