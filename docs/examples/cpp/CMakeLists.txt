cmake_minimum_required(VERSION 3.25)
project(EraseUnread LANGUAGES CXX)

find_package(AscendTransform REQUIRED)
add_ascend_plugin(EraseUnread EraseUnread.cpp EraseUnreadOps.td)
