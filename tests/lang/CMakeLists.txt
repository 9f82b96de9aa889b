sounder_test(lang_tests LIBRARIES sounder_lang)
